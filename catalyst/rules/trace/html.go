package trace

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"io"
	"regexp"
	"strings"
)

var (
	//go:embed page/page.html
	pageHTML string
	//go:embed page/page.css
	pageCSS string
	//go:embed page/script
	modules embed.FS
)

// pageScript joins the script's modules into one, in which they see each other's names without imports.
func pageScript() string {
	var script []byte
	for _, name := range []string{"dom", "trace", "compare", "draw", "inspector", "pruning", "main"} {
		text, _ := modules.ReadFile("page/script/" + name + ".js") // It is embedded.
		script = append(script, text...)
	}
	script = regexp.MustCompile(`(?m)^(import [^;]*;|export )`).ReplaceAll(script, nil)
	// A browser hashes a script with plain line feeds, whatever a checkout has made of them.
	return strings.ReplaceAll(string(script), "\r\n", "\n")
}

// WriteHTML writes one page that steps through the traces, and needs no other file and no network.
// A node that many steps share is written once, so the size follows what the rules changed.
func WriteHTML(w io.Writer, traces ...*Trace) error {
	var d document
	for _, t := range traces {
		if err := t.check(); err != nil {
			return err
		}
		d.add(t)
	}
	d.cropSources()
	data, err := json.Marshal(d) // It escapes <, so no text can end the element that holds it.
	if err != nil {
		return err
	}
	script := pageScript()
	hash := sha256.Sum256([]byte(script))
	_, err = strings.NewReplacer(
		"SCRIPT_HASH", base64.StdEncoding.EncodeToString(hash[:]),
		"/* STYLE */", pageCSS,
		"/* SCRIPT */", script,
		`"DATA"`, string(data),
	).WriteString(w, pageHTML)
	return err
}
