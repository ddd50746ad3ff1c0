package codebase

import (
	"regexp"
	"strings"
)

var (
	pythonImport     = regexp.MustCompile(`(?m)^[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]*(\([^)]*\)|[ \t][^\n;]+)`)
	pythonDefinition = regexp.MustCompile(`(?m)^(async[ \t]+)?(def|class)[ \t]+(\w+)`)
	pythonAssignment = regexp.MustCompile(`^(\w+)[ \t]*(?::[^=\n]+)?=[^=]`)
	pythonClause     = regexp.MustCompile(`^(else|elif|except|finally)\b`)
)

func pythonGoesOn(statement, next string) bool {
	isDecorator := strings.HasPrefix(statement, "@") && !pythonDefinition.MatchString(statement)
	return isDecorator || strings.HasSuffix(statement, `\`) || pythonClause.MatchString(next[:min(len(next), 10)])
}

func (o *outline) readPython(f *File) {
	for _, match := range pythonImport.FindAllStringSubmatch(o.code, -1) {
		for item := range strings.SplitSeq(strings.Trim(match[2], "()"), ",") {
			switch name, local := renamed(item); {
			case name == "":
			case match[1] == "":
				o.imports = append(o.imports, Import{Module: name, Local: local})
			default:
				o.imports = append(o.imports, Import{match[1], name, local})
			}
		}
	}
	for _, span := range split(f, pythonGoesOn) {
		code, statement := span.Code(), &Statement{Span: span, Value: span}
		if strings.HasPrefix(code, "import ") || strings.HasPrefix(code, "from ") {
			continue
		}
		if at := pythonDefinition.FindStringSubmatchIndex(code); at != nil {
			statement.Name, statement.Value, statement.IsAsync = code[at[6]:at[7]], span.From(at[7]), at[2] >= 0
			statement.IsFunction, statement.IsClass = code[at[4]] == 'd', code[at[4]] == 'c'
			statement.Parameters = parametersIn(statement.Value.Inside(indexOrEnd(statement.Value.Code(), "(")))
		} else if match := pythonAssignment.FindStringSubmatch(code); match != nil {
			statement.Name, statement.Value = match[1], span.From(len(match[0])-1)
		}
		o.statements = append(o.statements, statement)
	}
}
