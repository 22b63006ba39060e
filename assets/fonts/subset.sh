#!/bin/sh
# Makes Symbols.ttf from DejaVu Sans Bold 2.37, whose path is the argument. It needs fontTools.
# The ranges: Greek, Cyrillic, punctuation, currency, letterlike signs, arrows, mathematics, technical signs,
# enclosed numbers, shapes, symbols, dingbats, and more arrows and stars.
pyftsubset "$1" --output-file="$(dirname "$0")/Symbols.ttf" --no-hinting --name-IDs='*' \
  --unicodes=0370-03FF,0400-04FF,2010-205E,20A0-20BF,2100-218B,2190-21FF,2200-22FF,2300-23FF,2460-24FF,2580-25FF,2600-26FF,2700-27BF,2B00-2B55
