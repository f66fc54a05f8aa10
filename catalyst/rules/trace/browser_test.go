package trace_test

import (
	"context"
	"encoding/json"
	"errors"
	"html"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/treekit/treekit/catalyst/rules/trace"
	. "github.com/treekit/treekit/fixtures/arith"
	"github.com/treekit/treekit/treenode"
)

// An action is "press KEY", or a selector and the texts of the elements that it must find.
type action []string

// browse takes the actions on a page in headless Chromium.
func browse(t *testing.T, page string, actions ...action) {
	chromium, err := exec.LookPath("chromium")
	if err != nil || testing.Short() {
		t.Skip("this test needs chromium on PATH, and no -short")
	}
	mux := http.NewServeMux()
	mux.HandleFunc("/driver.js", func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, "page/driver.js") })
	for path, content := range map[string]string{
		"/page":  page,
		"/frame": `<html><body><iframe src="page"></iframe><script type="module" src="driver.js"></script>`,
	} {
		mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, content) })
	}
	server := httptest.NewServer(mux)
	defer server.Close()

	var script []string
	for _, a := range actions {
		script = append(script, a[0])
	}
	encoded, err := json.Marshal(script)
	require.NoError(t, err)
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--user-data-dir=" + t.TempDir(),
		"--dump-dom", server.URL + "/frame?actions=" + url.QueryEscape(string(encoded)),
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chromium does not start as root without it.
	}
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	dom, err := exec.CommandContext(ctx, chromium, args...).Output()
	require.NoError(t, err)

	var reports [][]string
	body := regexp.MustCompile(`(?s)^.*<body>|</body>.*$`).ReplaceAllString(string(dom), "")
	require.NoError(t, json.Unmarshal([]byte(html.UnescapeString(body)), &reports), body)
	for i, a := range actions {
		if !strings.HasPrefix(a[0], "press ") {
			assert.Equal(t, []string(a[1:]), reports[0], "action %d: %s", i, a[0])
			reports = reports[1:]
		}
	}
}

func TestThePageInABrowser(t *testing.T) {
	const hostile = `</script><img src=x onerror=alert(1)><!-- "DATA" /* SCRIPT */`
	source := "skipped; 茶 + -7 " + hostile
	at := func(e Expr, text string) Expr {
		start := strings.Index(source, text)
		return treenode.WithOrigin(e, treenode.Origin{File: hostile, Text: source, Start: start, End: start + len(text), Line: 1, Column: 14})
	}
	kept := at(Name(hostile), "茶 + -7 "+hostile)
	big := Balanced(5)
	tr := traceOf(hostile,
		Minus(Plus(kept, Num(-7))),
		Plus(kept, Minus(Num(7))),
		Plus(kept, at(Num(-7), "-7")),
		big,
		Minus(big),
		Chain(5000),
	)
	tr.Title, tr.Failure = hostile, errors.New(hostile)
	tr.Pruning = &trace.Pruning{Rules: []trace.RuleWork{{Rule: hostile, Runs: 3, On: trace.Work{Visited: 4}, Off: trace.Work{Visited: 5000}}}}

	browse(t, page(t, tr),
		action{"#rule, #failure", "Input", ""},
		action{"#tree .node", "Neg", "Add", "Var " + hostile, "Lit -7"},

		action{"press ArrowRight"},
		action{"#tree .moved", "Neg"},
		action{"#tree del", "-"},

		action{"press ArrowRight"},
		action{"#where, #rule, #doc", "p · batch B · iteration 2", hostile, "Does it."},
		action{"#tree .copied", "Add"},
		action{"#tree .shared", "Var " + hostile},
		action{"#tree .changed", "Lit -7"},
		action{"#tree mark", "-"},
		action{"#removed .node", "Neg"},

		action{"press ArrowDown"},
		action{"#details > .node", "Lit 7"},
		action{".source, .source mark", "茶 + -7 " + hostile, "-7"},
		action{"dt, dd", "Value", "-7"},
		action{"press ArrowUp"},
		action{"press ArrowUp"},
		action{"dt", "Left", "Right"},
		action{".patterns li", "Add", "Lit", "Var"},

		action{"press b"},
		action{"#tree .removed", "Neg"},
		action{"press p"},
		action{"td:is(:nth-child(1), :nth-child(4), :nth-child(8))", hostile + " ", "4", "5,000"},
		action{"img"},
		action{"press Escape"},

		action{"press End"},
		action{"#position, #failure", "6 / 6", hostile},
		action{"#tree [aria-expanded=false]", "+9700"},
		action{"press ArrowLeft"},
		action{"#tree .node, #tree [aria-expanded=false]", "Neg", "Add", "+62"},
		action{"press n"},
		action{"press f"},
		action{"#tree ul[hidden] .node", "Add"},
	)
}
