"""From a text to sentences in one spelling, with their figures marked."""
