import { DAY, HOUR, type PresetBuilder } from "../../world/index.ts";
import { CUSTOMERS, ONE_OFF_PRODUCTS, STORIES } from "../kit/company.ts";

export function company(builder: PresetBuilder): void {
  const post = (path: string, body?: object): string => String(builder.call("POST", `/v1/${path}`, body).id);
  const pay = (customer: string, { name, amount }: { name: string; amount: number }): string =>
    post("payment_intents", {
      ...{ amount, currency: "usd", customer, description: name },
      ...{ confirm: true, off_session: true, payment_method: "pm_card_visa" },
    });
  let story = "";
  for (const customer of Object.values(CUSTOMERS).sort((a, b) => b.joinedDaysAgo - a.joinedDaysAgo)) {
    if (customer.joinedDaysAgo <= STORIES.doubleCharge.daysAgo) continue;
    builder.advanceTo(builder.today - customer.joinedDaysAgo * DAY + 15 * HOUR);
    const id = post("customers", { email: customer.email, name: customer.company });
    pay(id, ONE_OFF_PRODUCTS.smsPack);
    if (customer === STORIES.doubleCharge.customer) story = id;
  }
  builder.advanceTo(builder.today - STORIES.doubleCharge.daysAgo * DAY + 15 * HOUR);
  pay(story, STORIES.doubleCharge.product);
  pay(story, STORIES.doubleCharge.product);
}
