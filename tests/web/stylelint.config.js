export default {
  extends: "stylelint-config-recommended",
  // The sheets are ordered by part of the page, and this rule takes any two `button`s for the same one.
  rules: { "no-descending-specificity": null },
};
