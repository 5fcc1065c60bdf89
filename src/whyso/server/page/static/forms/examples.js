// Questions that the built-in reader takes with no model. Each shows another kind of answer.

export const EXAMPLES = [
  {
    title: "A common cause",
    question:
      "Rush hour has a direct effect on the express lane and delay. The express lane has a direct effect on delay. " +
      "The probability of rush hour is 40%. " +
      "For trips without rush hour and without the express lane, the probability of delay is 15%. " +
      "For trips without rush hour and with the express lane, the probability of delay is 5%. " +
      "For trips with rush hour and without the express lane, the probability of delay is 70%. " +
      "For trips with rush hour and with the express lane, the probability of delay is 50%. " +
      "Will the express lane decrease the chance of delay?",
  },
  {
    title: "A hidden cause",
    question:
      "Ambition has a direct effect on coaching and winning. Coaching has a direct effect on winning. " +
      "Ambition is unobserved. The probability of coaching is 40%. " +
      "For players with coaching, the probability of winning is 70%. " +
      "For players without coaching, the probability of winning is 45%. " +
      "Will coaching increase the chance of winning?",
  },
  {
    title: "A missing fact",
    question:
      "A leak has a direct effect on the alarm. The probability of a leak is 2%. " +
      "The probability of the alarm given a leak is 95%. What is the probability of a leak given the alarm?",
  },
  {
    title: "An instrument",
    question:
      "A voucher has a direct effect on membership. Membership has a direct effect on fitness. " +
      "Motivation has a direct effect on membership and fitness. Motivation is unobserved. " +
      "For people with a voucher, the probability of membership is 60%. " +
      "For people without a voucher, the probability of membership is 20%. " +
      "For people with a voucher, the probability of fitness is 50%. " +
      "For people without a voucher, the probability of fitness is 40%. " +
      "Will membership increase the chance of fitness?",
  },
  {
    title: "What if",
    question:
      "A storm and a loose cable cause an outage. We observed there is a storm. We observed there is a loose cable. " +
      "Would there have been an outage if there had been no storm?",
  },
  {
    title: "What to adjust for",
    question:
      "Season has a direct effect on advertising and sales. Advertising has a direct effect on sales. " +
      "Should we adjust for season to estimate the effect of advertising on sales?",
  },
];
