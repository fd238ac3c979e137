// Going on to another deal of the same game: the next, any, or one that can be won, of a chosen grade.

import { byId, fill, withCode } from "../lib/dom.js";
import { capitalized, counted } from "../lib/format.js";
import { changesOf } from "../parts/catalog.js";
import { linkTo } from "../parts/deal-link.js";
import { Inquiry, isPending } from "../parts/solve.js";

// Every numbering has the deals from 1 to this.
const LAST_IN_ALL = 2 ** 31 - 2;

// A deal that needs more is passed over: another is sooner found.
const BUDGET = 200_000;

const anyDeal = () => 1 + Math.floor(Math.random() * LAST_IN_ALL);

/** `getState` gives the view and the player, which the new deal keeps. */
export function offerNewDeals(position, getState) {
  const numbering = position.deal === null ? "winnable" : position.numbering;
  const game = { variant: position.variant, rules: changesOf(position), numbering };
  const open = (deal) => location.assign(linkTo({ ...position, deal, numbering, name: null, after: [] }, getState()));
  let inquiry = null;

  function say(words, isLooking) {
    if (!isLooking) inquiry = null;
    fill(byId("looking"), withCode(words));
    fill(byId("winnable-deal"), isLooking ? "Stop" : "Winnable");
  }

  function look(tried) {
    const [deal, grade] = [anyDeal(), Number(byId("grade").value)];
    const progress = tried ? `Looking: ${counted(tried, "deal")} tried.` : "Looking…";
    say(progress, true);
    inquiry = new Inquiry("/solves", { ...game, deal, max_nodes: BUDGET, line: "quick", graded: grade > 0 }, (answer) => {
      if (isPending(answer)) say(answer.notice ?? progress, true);
      else if (answer.state === "failed") say(capitalized(answer.error), false);
      else if (answer.verdict !== "won" || (grade && answer.grade !== grade)) look(tried + 1);
      else {
        say("", false);
        open(deal);
      }
    });
  }

  byId("next-deal").hidden = position.deal === null;
  // A deal's number may be too large for a Number.
  byId("next-deal").addEventListener("click", () => open(BigInt(position.deal) + 1n));
  byId("random-deal").addEventListener("click", () => open(anyDeal()));
  byId("winnable-deal").addEventListener("click", () => {
    if (!inquiry) return look(0);
    inquiry.withdraw();
    say("", false);
  });
}
