package manual_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var (
	reasonName = regexp.MustCompile(`^(Reason|reason|Because)`)
	firstCell  = regexp.MustCompile(`(?m)^\|([^|]*)\|`)
	codeSpan   = regexp.MustCompile("`([^`]+)`")
)

func TestTheRunbookHasARowForEveryReason(t *testing.T) {
	rows := map[string]bool{}
	for _, cell := range firstCell.FindAllStringSubmatch(files(t, ".md")["docs/runbook.md"], -1) {
		for _, span := range codeSpan.FindAllStringSubmatch(cell[1], -1) {
			rows[span[1]] = true
		}
	}

	sources := files(t, ".go")
	found := 0
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		if !reportsToUsers(name) {
			continue
		}
		for _, reason := range reasonsIn(t, name, sources[name]) {
			found++
			if !rows[reason] {
				t.Errorf("%s has the reason %s, and no row of docs/runbook.md starts with it", name, reason)
			}
		}
	}
	if found == 0 {
		t.Error("found no reason in the library")
	}
}

func TestEachWayToWriteAReasonIsFound(t *testing.T) {
	const source = `package p
const ReasonA, other, reasonB = "A", "other", "B"
const (
	BecauseC    = "C"
	ReasonAlias = closed.Reason
)
func (*Error) Reason() string { return "D" }
func (*Error) Error() string  { return "other" }
var state = State{Reason: "E", Message: "other"}
func judge() Status { return progressing("F", "other") }
`
	if diff := cmp.Diff([]string{"A", "B", "C", "D", "E", "F"}, reasonsIn(t, "p.go", source)); diff != "" {
		t.Errorf("reasons (-want +got):\n%s", diff)
	}
}

// reportsToUsers leaves out tests, the examples, and the stand-ins for Kubernetes, whose reasons are its own.
func reportsToUsers(file string) bool {
	for _, folder := range []string{"examples/", "backend/sim/", "internal/testbed/"} {
		if strings.HasPrefix(file, folder) {
			return false
		}
	}
	return !strings.HasSuffix(file, "_test.go")
}

// reasonsIn returns the reasons that a Go file spells out. A constant that is defined
// as another is found in the other's file.
func reasonsIn(t *testing.T, name, source string) []string {
	t.Helper()
	file, err := parser.ParseFile(token.NewFileSet(), name, source, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	var reasons []string
	for node := range ast.Preorder(file) {
		for _, expr := range reasonExpressions(node) {
			literal, isLiteral := expr.(*ast.BasicLit)
			if !isLiteral || literal.Kind != token.STRING {
				continue
			}
			reason, err := strconv.Unquote(literal.Value)
			if err != nil {
				t.Fatal(err)
			}
			reasons = append(reasons, reason)
		}
	}
	return reasons
}

// reasonExpressions returns the parts of node that stand for a reason.
func reasonExpressions(node ast.Node) []ast.Expr {
	var exprs []ast.Expr
	switch node := node.(type) {
	case *ast.ValueSpec:
		for i, name := range node.Names {
			if reasonName.MatchString(name.Name) && i < len(node.Values) {
				exprs = append(exprs, node.Values[i])
			}
		}
	case *ast.FuncDecl:
		if node.Recv == nil || node.Name.Name != "Reason" {
			return nil
		}
		for inner := range ast.Preorder(node) {
			if ret, isReturn := inner.(*ast.ReturnStmt); isReturn {
				exprs = append(exprs, ret.Results...)
			}
		}
	case *ast.KeyValueExpr:
		if isNamed(node.Key, "Reason") {
			exprs = append(exprs, node.Value)
		}
	case *ast.CallExpr:
		// These helpers build a verdict or a state from a reason and a message.
		if isNamed(node.Fun, "progressing", "degraded", "working", "waiting", "stuck") && len(node.Args) > 1 {
			exprs = append(exprs, node.Args[0])
		}
	}
	return exprs
}

func isNamed(expr ast.Expr, names ...string) bool {
	ident, isIdent := expr.(*ast.Ident)
	return isIdent && slices.Contains(names, ident.Name)
}
