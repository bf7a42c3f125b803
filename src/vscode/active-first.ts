/** For a picker, whose first row is the one that Enter takes. The others keep their order. */
export const activeFirst = <T extends { env: string }>(choices: T[], active: string | undefined) =>
  choices.toSorted((a, b) => Number(b.env === active) - Number(a.env === active));
