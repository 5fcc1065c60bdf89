// Numbers as a person reads them.

/** Four digits, or as many more as keep the number from being taken for 1, -1 or one of `others`. */
export function written(value, others = []) {
  const rounded = (number, digits) => Number(number.toPrecision(digits));
  const rivals = [1, -1, ...others].filter((other) => other != null && other !== value);
  let digits = 4;
  while (digits < 15 && rivals.some((other) => rounded(other, digits) === rounded(value, digits))) digits += 1;
  return String(rounded(value, digits)).replace(/^-/, "−");
}

/** A null end has no limit. */
export function writtenRange([low, high], others = []) {
  const end = (value) => written(value, [low, high, ...others]);
  if (low == null) return high == null ? "any number" : `at most ${end(high)}`;
  if (high == null) return `at least ${end(low)}`;
  return low === high ? end(low) : `${end(low)} to ${end(high)}`;
}
