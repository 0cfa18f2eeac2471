from brainexec.parsing import Parser

ROWS = (Parser("tsc", "js.tsc", commands=("tsc", "vue-tsc", "tsgo"), cues=("error TS",)),)
