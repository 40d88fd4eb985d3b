// The scripts that the page offers.

import bearingBlock from "../../server/examples/bearing-block.py";
import bottle from "../../server/examples/bottle.py";
import bracket from "../../server/examples/bracket.py";
import mouldedCase from "../../server/examples/case.py";
import casting from "../../server/examples/casting.py";
import clamp from "../../server/examples/clamp.py";
import enclosure from "../../server/examples/enclosure.py";
import fan from "../../server/examples/fan.py";
import gear from "../../server/examples/gear.py";
import gearbox from "../../server/examples/gearbox.py";
import jar from "../../server/examples/jar.py";
import lever from "../../server/examples/lever.py";

export const FIRST = "Bearing block";

export const EXAMPLES = new Map([
  [FIRST, bearingBlock],
  ["Bottle", bottle],
  ["Bracket", bracket],
  ["Casting", casting],
  ["Enclosure", enclosure],
  ["Fan", fan],
  ["Gear", gear],
  ["Gearbox", gearbox],
  ["Jar", jar],
  ["Lever", lever],
  ["Moulded case", mouldedCase],
  ["Toggle clamp", clamp],
]);
