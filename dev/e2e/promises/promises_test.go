// Package promises_test holds the product to the Go names, commands and flags that
// have been released.
package promises_test

import (
	"flag"
	"fmt"
	"go/types"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/packages"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
	"github.com/benchcol/benchcol/internal/testkit/repotest"
)

const (
	module   = "github.com/benchcol/benchcol/"
	released = "testdata/released.txt"
)

var release = flag.Bool("release", false, "add today's names to "+released)

func TestEveryReleasedNameIsStillThere(t *testing.T) {
	today := surface{}
	today.addGoNames(t)
	today.addFlags(projecttest.New(t), "benchcol")

	promised, err := os.ReadFile(released)
	require.NoError(t, err)
	for line := range strings.Lines(string(promised)) {
		assert.True(t, today[strings.TrimSpace(line)], "this is gone, or has changed: %s", line)
	}
	if *release && !t.Failed() {
		require.NoError(t, os.WriteFile(released, []byte(strings.Join(slices.Sorted(maps.Keys(today)), "\n")+"\n"), 0o644))
	}
}

// surface has a line for each thing that a program can depend on.
type surface map[string]bool

func (s surface) addGoNames(t *testing.T) {
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes, Dir: repotest.Path(".")},
		"./configs", "./replay", "./replay/seam", "./processor/...", "./exporter/...", "./extension/...")
	require.NoError(t, err)
	for _, pkg := range loaded {
		require.Empty(t, pkg.Errors)
		for _, name := range pkg.Types.Scope().Names() {
			if object := pkg.Types.Scope().Lookup(name); object.Exported() && !strings.Contains(pkg.PkgPath, "/internal/") {
				s.add(pkg.Name+"."+name, object, "")
			}
		}
	}
}

// add follows an object to the fields and methods of every type of ours that it exposes.
func (s surface) add(name string, object types.Object, tag string) {
	line := fmt.Sprint(name, " ", spell(object.Type()), " ", tag)
	if constant, ok := object.(*types.Const); ok {
		line += "= " + constant.Val().ExactString()
	}
	if line = strings.TrimSpace(line); !s[line] {
		s[line] = true
		s.follow(object.Type())
	}
}

func (s surface) follow(exposed types.Type) {
	switch exposed := types.Unalias(exposed).(type) {
	case interface{ Elem() types.Type }:
		s.follow(exposed.Elem())
	case *types.Named:
		if pkg := exposed.Obj().Pkg(); pkg == nil || !strings.HasPrefix(pkg.Path(), module) {
			return
		}
		for method := range exposed.Methods() {
			if method.Exported() {
				s.add(spell(exposed)+"."+method.Name(), method, "")
			}
		}
		fields, _ := exposed.Underlying().(*types.Struct)
		for i := 0; fields != nil && i < fields.NumFields(); i++ {
			if field := fields.Field(i); field.Exported() {
				s.add(spell(exposed)+"."+field.Name(), field, keyOf.FindString(fields.Tag(i)))
			}
		}
	}
}

var keyOf = regexp.MustCompile(`(json|mapstructure):"[^"]*"`)

// spell leaves out what no caller can see: parameters' names, and packages' paths.
func spell(t types.Type) string {
	signature, ok := t.(*types.Signature)
	if !ok {
		return types.TypeString(t, (*types.Package).Name)
	}
	list := func(variables *types.Tuple) string {
		var each []string
		for variable := range variables.Variables() {
			each = append(each, spell(variable.Type()))
		}
		return strings.Join(each, ", ")
	}
	return fmt.Sprintf("func(%s) (%s)", list(signature.Params()), list(signature.Results()))
}

var (
	subcommands = regexp.MustCompile(`(?s)Available Commands:\n(.*?)\n\n`)
	flagName    = regexp.MustCompile(`(?m)^ +(?:-\w, )?(--[\w-]+)`)
)

func (s surface) addFlags(p *projecttest.Project, command ...string) {
	help := p.Exec(0, append(slices.Clone(command), "--help")...).Stdout
	for _, match := range flagName.FindAllStringSubmatch(help, -1) {
		s[strings.Join(command, " ")+" "+match[1]] = true
	}
	for _, listed := range subcommands.FindAllStringSubmatch(help, 1) {
		for line := range strings.Lines(listed[1]) {
			s.addFlags(p, append(slices.Clone(command), strings.Fields(line)[0])...)
		}
	}
}
