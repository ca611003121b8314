import { type Context, draw } from "../../../world/index.ts";
import { CONTRACT, PAR } from "../decimal.ts";
import { type Market, OUTSIDE_MAKERS, OUTSIDE_TAKERS, type Resting, type Side } from "../records.ts";
import { setResting, wholeBook } from "./book.ts";
import { isValidPrice, match } from "./matching.ts";
import { reduceTo } from "./orders.ts";
import { quoting } from "./quotes.ts";

const LEVELS = 5;

type Terms = Pick<Resting, "ticker" | "side" | "price" | "remaining">;

function submit(context: Context, terms: Terms, rests: boolean): number {
  const order = {
    id: draw(context, "outside_orders").uuid(),
    account: rests ? OUTSIDE_MAKERS : OUTSIDE_TAKERS,
    ...terms,
  };
  const { filled } = match(context, order, "maker");
  if (rests) setResting(context, order, order.remaining - filled, true);
  return filled;
}

/** Another trader's order, which takes what it can. Gives the count filled. */
export const outsideOrder = (context: Context, terms: Terms, rests: boolean): number =>
  quoting(context, terms.ticker, () => submit(context, terms, rests));

/** The nearest prices on the market's grid to one side of a price. */
function pricesBeside(market: Market, middle: number, side: Side): number[] {
  const prices: number[] = [];
  const direction = side === "bid" ? -1 : 1;
  for (let price = middle + direction; price > 0 && price < PAR && prices.length < LEVELS; price += direction) {
    if (isValidPrice(market, price)) prices.push(price);
  }
  return prices;
}

/**
 * Other traders take every order that is better for them than the new price, and then quote five levels on each side
 * of it: `size` contracts at the nearest, twice that at the next, and so on.
 */
export function moveMarket(context: Context, market: Market, middle: number, size = 100 * CONTRACT): void {
  const { ticker } = market;
  quoting(context, ticker, () => {
    submit(context, { ticker, side: "bid", price: middle - 1, remaining: Number.MAX_SAFE_INTEGER }, false);
    submit(context, { ticker, side: "ask", price: middle + 1, remaining: Number.MAX_SAFE_INTEGER }, false);
    for (const order of wholeBook(context, ticker)) if (order.account === OUTSIDE_MAKERS) reduceTo(context, order, 0);
    for (const side of ["bid", "ask"] as const) {
      for (const [level, price] of pricesBeside(market, middle, side).entries()) {
        submit(context, { ticker, side, price, remaining: size * (level + 1) }, true);
      }
    }
  });
}
