package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
)

var update = flag.Bool("update", false, "rewrite the golden files")

const (
	samples = "../operator/samples/"
	release = samples + "release.yaml"
)

type outcome struct {
	Status         int
	Stdout, Stderr string
}

func invoke(t testing.TB, stdin string, args ...string) outcome {
	var stdout, stderr bytes.Buffer
	status := run(t.Context(), args, strings.NewReader(stdin), &stdout, &stderr)
	return outcome{status, stdout.String(), stderr.String()}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	must(t, err)
	return string(data)
}

func write(t testing.TB, name, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(name), 0o755))
	must(t, os.WriteFile(name, []byte(text), 0o644))
}

func TestGoldenOutput(t *testing.T) {
	for golden, tc := range map[string]struct {
		args   []string
		status int
	}{
		"samples.txt":       {args: []string{samples}},
		"down.txt":          {args: []string{release, samples + "failover.yaml", "--down", "eu"}},
		"down-misspelt.txt": {args: []string{release, "--down", "ue"}, status: exitProblems},
		"fleet.txt":         {args: []string{"testdata/fleet.yaml"}},
		"fleet.json":        {args: []string{"testdata/fleet.yaml", "-o", "json"}},
		"mistakes.txt":      {args: []string{"testdata/mistakes.yaml"}, status: exitProblems},
	} {
		t.Run(golden, func(t *testing.T) {
			got, name := invoke(t, "", tc.args...), filepath.Join("testdata", "golden", golden)
			if *update {
				write(t, name, got.Stderr+got.Stdout)
			}
			if diff := cmp.Diff(read(t, name), got.Stderr+got.Stdout); diff != "" || got.Status != tc.status {
				t.Errorf("exit status %d, want %d; output (-want +got):\n%s", got.Status, tc.status, diff)
			}
		})
	}
}

func TestHowAFileIsSavedChangesNothing(t *testing.T) {
	text := read(t, release)
	utf16 := func(order unicode.Endianness, bom unicode.BOMPolicy) string {
		encoded, err := unicode.UTF16(order, bom).NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
		must(t, err)
		return encoded
	}
	want := invoke(t, "", release)
	for name, saved := range map[string]string{
		"CRLF":               strings.ReplaceAll(text, "\n", "\r\n"),
		"CR":                 strings.ReplaceAll(text, "\n", "\r"),
		"BOM":                "\ufeff" + text,
		"joined with BOMs":   strings.ReplaceAll(text, "---\n", "---\n\ufeff"),
		"UTF-16LE":           utf16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE":           utf16(unicode.BigEndian, unicode.UseBOM),
		"UTF-16 with no BOM": utf16(unicode.LittleEndian, unicode.IgnoreBOM),
		"comments":           strings.ReplaceAll(text, "\n", " # é\n# ---\n"),
		"empty documents":    "---\n" + strings.ReplaceAll(text, "---\n", "---\n\n---\n# none\n--- null\n---\n") + "---",
		"end markers":        "%YAML 1.2\n---\n" + strings.ReplaceAll(text, "---\n", "...\n") + "...\n",
		"no last newline":    strings.TrimSpace(text),
		"YAML 1.1 booleans":  strings.ReplaceAll(text, "true", "yes"),
		"null fields":        text + "  workload:\n",
	} {
		if diff := cmp.Diff(want, invoke(t, saved, "-")); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestFoldersAreReadAtAnyDepthButNotCharts(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "a", "b", "release.YML"), read(t, release))
	write(t, filepath.Join(dir, ".git", "x.yaml"), "[")
	write(t, filepath.Join(dir, "notes.txt"), "[")
	must(t, os.CopyFS(filepath.Join(dir, "hello"), os.DirFS("../operator/charts/hello")))
	if diff := cmp.Diff(invoke(t, "", release), invoke(t, "", dir, filepath.Join(dir, "a"))); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestChartsFolderStandsInForARepository(t *testing.T) {
	dir := t.TempDir()
	must(t, os.CopyFS(filepath.Join(dir, "hello"), os.DirFS("../operator/charts/hello")))
	write(t, filepath.Join(dir, "hello", "values.yaml"), "{greeting: Hi, replicas: 9}")
	text := strings.NewReplacer("chart: {", `chart: {repository: "https://charts.example.com", `, "replicas: {total: 6}", "").Replace(read(t, release))
	got := invoke(t, text, "--charts", dir, "-n", "shop", "-")
	for _, want := range []string{"Release shop/hello", "eu       yes     9"} {
		if !strings.Contains(got.Stdout, want) {
			t.Errorf("want %q in %+v", want, got)
		}
	}
}

func TestUnschedulableReleaseStillSaysWhy(t *testing.T) {
	got := invoke(t, strings.Replace(read(t, release), "weight: 200", "unschedulable: true", 1), "-")
	if got.Status != exitProblems || !strings.Contains(got.Stdout, "marked unschedulable") || !strings.Contains(got.Stderr, "europe") {
		t.Errorf("got %+v", got)
	}
}

func TestGoneClusterIsNotChosen(t *testing.T) {
	got := invoke(t, strings.Replace(read(t, release), "{region: overseas}", "{region: overseas, gone: true}", 1), "-")
	if !strings.Contains(got.Stdout, "ap       yes") || !strings.Contains(got.Stderr, "no Release can choose us") {
		t.Errorf("got %+v", got)
	}
}

func TestBadCommandLinesPrintNoPlan(t *testing.T) {
	for _, tc := range []struct {
		args   []string
		status int
		says   string
	}{
		{nil, exitUsage, "Usage"},
		{[]string{"-o", "yaml", release}, exitUsage, "want text or json"},
		{[]string{"-n", "A", release}, exitUsage, "not the name of a namespace"},
		{[]string{"--charts", "missing", release}, exitProblems, "--charts"},
		{[]string{release, "missing.yaml"}, exitProblems, "missing.yaml"},
		{[]string{t.TempDir()}, exitProblems, "the folder has no"},
		{[]string{"-"}, exitProblems, "nothing to plan"},
	} {
		if got := invoke(t, "", tc.args...); got.Status != tc.status || got.Stdout != "" || !strings.Contains(got.Stderr, tc.says) {
			t.Errorf("%q: got %+v, want status %d and %q", tc.args, got, tc.status, tc.says)
		}
	}
}

func FuzzAnyInputGivesAPlanOrAReason(f *testing.F) {
	for _, pattern := range []string{samples + "*.yaml", "testdata/*.yaml"} {
		names, err := filepath.Glob(pattern)
		must(f, err)
		for _, name := range names {
			f.Add(read(f, name))
		}
	}
	for _, seed := range []string{"", "\xff\xfe-", "a: &a [*a]", "? [a]\n: b", "{kind: List, items: [1, null]}", "a: .nan", "{} {}"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got := invoke(t, text, "-o", "json", "-")
		if got.Status == 0 && !json.Valid([]byte(got.Stdout)) || got.Status != 0 && got.Stderr == "" {
			t.Errorf("got %+v", got)
		}
	})
}

func TestAliasesThatBlowUpADocumentAreRefused(t *testing.T) {
	text := "apiVersion: v1\nkind: ConfigMap\nlong: &long " + strings.Repeat("x", 10_000) + "\ncopies: [" + strings.Repeat("*long,", 1000) + "]\n"
	got := invoke(t, text, "-")
	if want := "its aliases make it over 100 times as large"; got.Status != exitProblems || !strings.Contains(got.Stdout+got.Stderr, want) {
		t.Errorf("got %+v, want status %d and %q", got, exitProblems, want)
	}
}
