import { accountOperations } from "./accounts.ts";
import { applicationFeeOperations } from "./application-fees.ts";
import { externalAccountOperations } from "./external-accounts.ts";
import { onboardingOperations } from "./onboarding.ts";
import { personOperations } from "./persons.ts";
import { transferOperations } from "./transfers.ts";

export const connect = [
  ...accountOperations,
  ...applicationFeeOperations,
  ...externalAccountOperations,
  ...onboardingOperations,
  ...personOperations,
  ...transferOperations,
];
