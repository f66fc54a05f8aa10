package javaregex

import "strings"

// blocks has the ranges of the Unicode blocks that are in common use, since package unicode has only scripts.
var blocks = map[string]string{
	"BASICLATIN": `\x00-\x7f`, "LATIN1SUPPLEMENT": `\x80-\xff`, "LATINEXTENDEDA": `\u0100-\u017f`, "LATINEXTENDEDB": `\u0180-\u024f`,
	"COMBININGDIACRITICALMARKS": `\u0300-\u036f`, "GREEK": `\u0370-\u03ff`, "GREEKANDCOPTIC": `\u0370-\u03ff`, "CYRILLIC": `\u0400-\u04ff`,
	"ARMENIAN": `\u0530-\u058f`, "HEBREW": `\u0590-\u05ff`, "ARABIC": `\u0600-\u06ff`, "DEVANAGARI": `\u0900-\u097f`,
	"BENGALI": `\u0980-\u09ff`, "TAMIL": `\u0b80-\u0bff`, "THAI": `\u0e00-\u0e7f`, "GEORGIAN": `\u10a0-\u10ff`,
	"LATINEXTENDEDADDITIONAL": `\u1e00-\u1eff`, "GENERALPUNCTUATION": `\u2000-\u206f`, "CURRENCYSYMBOLS": `\u20a0-\u20cf`,
	"CJKSYMBOLSANDPUNCTUATION": `\u3000-\u303f`, "HIRAGANA": `\u3040-\u309f`, "KATAKANA": `\u30a0-\u30ff`,
	"CJKUNIFIEDIDEOGRAPHS": `\u4e00-\u9fff`, "HANGULSYLLABLES": `\uac00-\ud7af`, "HALFWIDTHANDFULLWIDTHFORMS": `\uff00-\uffef`,
	"EMOTICONS": "\U0001f600-\U0001f64f",
}

var withoutSeparators = strings.NewReplacer(" ", "", "_", "", "-", "")

// block returns the members of \p{InGreek}, by the name after In.
func block(name string) (string, bool) {
	members, ok := blocks[withoutSeparators.Replace(strings.ToUpper(name))]
	return members, ok
}
