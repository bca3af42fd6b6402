"""The strategies that an operator can name. Light to import."""

DEFAULT, RANDOM = "default", "random"
STRATEGIES = {
    DEFAULT: "the most to learn for each word read, without repeating a lesson",
    "uncertainty": "the abstracts of which the model is least sure, for their length",
    RANDOM: "by lot",
}
