import { customerBalanceOperations } from "./customer-balance.ts";
import { customerOperations } from "./customers.ts";
import { eventOperations } from "./events.ts";
import { taxIdOperations } from "./tax-ids.ts";

export const core = [...customerBalanceOperations, ...customerOperations, ...eventOperations, ...taxIdOperations];
