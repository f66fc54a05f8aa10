package files_test

import (
	"strings"
	"testing"

	"github.com/treekit/treekit/catalyst/connector/files"
)

var inferred = options{"header": "true", "inferSchema": "true"}

func TestCSVAsPeopleSaveIt(t *testing.T) {
	const clean = "struct<id:int,name:string>\n1|café"
	with := func(key, value string) options { return options{"header": "true", "inferSchema": "true", key: value} }
	checkTexts(t, files.CSV, map[string]textCase{
		"BOM and CRLF":           {content: "\ufeffid,name\r\n1,café\r\n", opts: inferred, want: clean},
		"UTF-16":                 {content: "\xff\xfea\x00\n\x00\xe9\x00", opts: inferred, want: "struct<a:string>\né"},
		"blank lines":            {content: "\nid,name\n  \n1,café\n\n", opts: inferred, want: clean},
		"a comment":              {content: "# made today\nid,name\n1,café", opts: with("comment", "#"), want: clean},
		"tabs":                   {content: "id\tname\n1\tcafé", opts: with("delimiter", `\t`), want: clean},
		"spaces after commas":    {content: "id, name\n1, \"café\"", opts: with("ignoreLeadingWhiteSpace", "true"), want: clean},
		"a named encoding":       {content: "id,name\n1,caf\xe9", opts: with("encoding", "ISO-8859-1"), want: clean},
		"an unnamed encoding":    {content: "id,name\n1,caf\xe9", opts: inferred, wantErr: "line 2: the text is not UTF-8"},
		"an unnamed separator":   {content: "id;name\n1;café", opts: inferred, wantErr: "line 1: fields seem to be separated by ';'"},
		"Excel's sep line":       {content: "sep=;\nid;name\n1;café", opts: with("sep", ";"), wantErr: "line 1: this line names the separator"},
		"two files in one":       {content: "id,name\n1,a\n\uFEFFid,name\n2,b", opts: inferred, wantErr: "line 3: a byte order mark"},
		"CR alone":               {content: "id,name\r1,café\r", opts: inferred, wantErr: "CR alone"},
		"a title above":          {content: "Fruit\nid,name\n1,café", opts: inferred, wantErr: "line 2: the table has 1 columns, and this record has 2"},
		"a spreadsheet's title":  {content: "Fruit,,\nid,name,price", opts: inferred, wantErr: `"Fruit" seems to be a title`},
		"unnamed spaces":         {content: "id, name\n1, café", opts: inferred, wantErr: "a space follows each separator"},
		"columns in a new order": {content: "b,a\nx,y", columns: "a string, b string", opts: inferred, wantErr: `field 1 of the header is "b"`},
		"columns renamed":        {content: "No,Fruit\n1,café", columns: "id int, name string", opts: inferred, want: clean},
		"names enforced":         {content: "No\n1", columns: "id int", opts: with("enforceSchema", "false"), wantErr: `header is "No"`},
	})
}

func TestCSVQuotes(t *testing.T) {
	const two = "struct<_c0:string,_c1:string>\n"
	long := strings.Repeat(`\"`, 5000)
	checkTexts(t, files.CSV, map[string]textCase{
		"doubled":                {content: `"a""b","c,d"`, want: two + `a"b|c,d`},
		"Spark's backslashes":    {content: `"a\"b\\",c\\d`, want: two + `a"b\|c\\d`},
		"across buffers":         {content: `x,"` + long + `"`, want: two + "x|" + strings.Repeat(`"`, 5000)},
		"backslashes turned off": {content: `"C:\",x`, opts: options{"escape": `"`}, want: two + `C:\|x`},
		"a line break inside":    {content: "\"a\nb\",c\nd", wantErr: "line 3: the table has 2 columns"},
		"left open":              {content: "a,b\n\"c,d\ne,f", wantErr: "line 2"},
		"bare":                   {content: `5" nail,x`, wantErr: "unescapedQuoteHandling"},
		"bare and allowed":       {content: `5" nail,"\""`, opts: options{"unescapedQuoteHandling": "STOP_AT_CLOSING_QUOTE"}, want: two + `5" nail|"`},
	})
}

func TestCSVTypes(t *testing.T) {
	checkTexts(t, files.CSV, map[string]textCase{
		"inferred as by Spark": {
			content: "id,price,ok,d,mix,big,huge,,ID,none,code\n" +
				"1,2.5,true,2024-01-31,2024-01-01,10000000000,123456789012345678901234,x,1,,2024\n" +
				"2,3,FALSE,2024-02-01,2024-01-01T10:00:00.5Z,1,1,\"\", 3,,2024-01-01\n",
			opts: inferred,
			want: "struct<id0:int,price:double,ok:boolean,d:date,mix:timestamp,big:bigint,huge:decimal(24,0),_c7:string,ID8:double,none:string,code:string>\n" +
				"1|2.5|true|2024-01-31|2024-01-01 00:00:00|10000000000|123456789012345678901234|x|1.0|NULL|2024\n" +
				"2|3.0|false|2024-02-01|2024-01-01 10:00:00.5|1|1|NULL|3.0|NULL|2024-01-01",
		},
		"a word for NULL":     {content: "NA\n1", columns: "a int", opts: options{"nullValue": "NA"}, want: "struct<a:int>\nNULL\n1"},
		"a bad value":         {content: "1\n2\n1.5", columns: "a int", wantErr: "line 3: column `a`: \"1.5\" is not a valid int"},
		"a number is no date": {content: "45322", columns: "a date", wantErr: "option dateFormat"},
		"patterns and a zone": {
			content: "31/01/2024,31.01.2024 10:00",
			opts:    options{"inferSchema": "true", "dateFormat": "dd/MM/yyyy", "timestampFormat": "dd.MM.yyyy HH:mm", "timeZone": "+02:00"},
			want:    "struct<_c0:date,_c1:timestamp>\n2024-01-31|2024-01-31 08:00:00",
		},
	})
}
