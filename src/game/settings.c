#include "game/settings.h"

const choice ON_OR_OFF[] = {{"on", CHOICE_ON}, {"off", CHOICE_OFF}, {0}};
const choice AUTO_OR_OFF[] = {{"auto", CHOICE_AUTO}, {"off", CHOICE_OFF}, {0}};
const choice ONLY_AUTO[] = {{"auto", CHOICE_AUTO}, {0}};
const choice ONLY_OFF[] = {{"off", CHOICE_OFF}, {0}};
