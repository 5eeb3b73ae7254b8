"""Constants of the Hogwarts data set."""

DEFAULT_TARGET = "Hogwarts House"

# The ten features that the pair plot selects. Arithmancy and Care of Magical Creatures are
# homogeneous across the houses, and Astronomy is collinear with Defense Against the Dark Arts.
COURSES = (
    "Herbology",
    "Defense Against the Dark Arts",
    "Divination",
    "Muggle Studies",
    "Ancient Runes",
    "History of Magic",
    "Transfiguration",
    "Potions",
    "Charms",
    "Flying",
)

HOUSE_COLORS = {
    "gryffindor": "#c8202f",
    "hufflepuff": "#e0a400",
    "ravenclaw": "#2468c8",
    "slytherin": "#1f8f4e",
}
