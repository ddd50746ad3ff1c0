package codebase

import (
	"cmp"
	"regexp"
	"strings"
)

var (
	nodeImport      = regexp.MustCompile(`^(import|export)\b\s*(?:type\s+)?(?:([\w$\s,*{}]*?)\s*\bfrom)?\s*(["'] *["'])`)
	nodeRequire     = regexp.MustCompile(`(?:\b(?:const|let|var)\s+([\w$]+|\{[^{}]*\})\s*=\s*(?:await\s+)?)?\b(?:require|import)\(\s*(["'] *["'])\s*\)`)
	nodeExportList  = regexp.MustCompile(`^(?:export\s*(?:type\s*)?|module\.exports\s*=\s*)\{`)
	nodeExportValue = regexp.MustCompile(`^(?:export\s+default\b|module\.exports\s*=|(?:module\.)?exports\.([\w$]+)\s*=)`)
	nodeDeclaration = regexp.MustCompile(`^(export\s+)?(default\s+)?(?:abstract\s+)?(async\s+)?(function\b\s*\*?|class\b|interface\b|type\b|const\b|let\b|var\b)\s*([\w$]+)`)
	nodeAssignment  = regexp.MustCompile(`^([\w$]+)\s*(?::(?:[^=]|=>)*?)?=[^>]`)
	nodeFunction    = regexp.MustCompile(`^(async\b\s*)?(?:(function\b[^(]*)?(\()|[\w$]+\s*=>)`)
	nodeArrow       = regexp.MustCompile(`^\)\s*(:[^=]*)?=>`)
)

func nodeGoesOn(statement, next string) bool {
	return strings.IndexByte(".?:|&{", next[0]) >= 0 || strings.HasSuffix(statement, "=") || strings.HasSuffix(statement, "=>") || strings.HasSuffix(statement, ",")
}

func (o *outline) readNode(f *File) {
	for _, span := range split(f, nodeGoesOn) {
		code := span.Code()
		if at := nodeImport.FindStringSubmatchIndex(code); at != nil {
			module, _ := span.Slice(at[6], at[7]).Literal()
			o.addNodeImport(module, code[max(0, at[4]):max(0, at[5])], code[at[2]:at[3]])
		} else if at := nodeExportList.FindStringIndex(code); at != nil {
			o.addExportList(span.Inside(at[1] - 1))
		} else if at := nodeDeclaration.FindStringSubmatchIndex(code); at != nil {
			o.addNodeDeclaration(span, at)
		} else if match := nodeExportValue.FindStringSubmatch(code); match != nil {
			o.addExport(cmp.Or(match[1], "default"), span.From(len(match[0])))
		} else if at := nodeRequire.FindStringIndex(code); at == nil || at[0] > 0 {
			o.statements = append(o.statements, &Statement{Span: span, Value: span})
		}
	}
	for _, at := range nodeRequire.FindAllStringSubmatchIndex(o.code, -1) {
		module, _ := Span{f, at[4], at[5]}.Literal()
		clause := strings.ReplaceAll(o.code[max(0, at[2]):max(0, at[3])], ":", " as ")
		if clause != "" && clause[0] != '{' {
			clause = "* as " + clause
		}
		o.addNodeImport(module, clause, "import")
	}
}

// addNodeImport reads a clause such as `a, { b as c }` or `* as d`. The keyword is import or export.
func (o *outline) addNodeImport(module, clause, keyword string) {
	o.imports = append(o.imports, Import{Module: module})
	outside, inside, _ := strings.Cut(strings.ReplaceAll(clause, "}", ""), "{")
	add := func(name, local string) {
		if keyword == "export" && local != Everything {
			o.exports[local] = local
		}
		o.imports = append(o.imports, Import{module, name, local})
	}
	for item := range strings.SplitSeq(outside, ",") {
		switch name, local := renamed(item); {
		case name == Everything && local != Everything:
			add("", local)
		case name == Everything:
			add(Everything, Everything)
		case name != "":
			add("default", local)
		}
	}
	for item := range strings.SplitSeq(inside, ",") {
		if name, local := renamed(item); name != "" {
			add(name, local)
		}
	}
}

// renamed reads `a`, `a as b` and `type a`.
func renamed(item string) (name, as string) {
	words := strings.Fields(item)
	if len(words)%2 == 0 && len(words) > 0 {
		words = words[1:]
	}
	if len(words) == 0 {
		return "", ""
	}
	return words[0], words[len(words)-1]
}

func (o *outline) addExportList(list Span) {
	for _, item := range list.Items() {
		if key, value, ok := item.Member(); ok {
			o.addExport(key, value)
		} else {
			local, name := renamed(item.Code())
			o.exports[name] = local
		}
	}
}

func (o *outline) addExport(name string, value Span) {
	if o.exports[name] = value.Code(); !value.IsName() {
		o.exports[name] = name
		o.statements = append(o.statements, nodeValue(name, value, value))
	}
}

func (o *outline) addNodeDeclaration(span Span, at []int) {
	code := span.Code()
	add := func(statement *Statement) {
		o.statements = append(o.statements, statement)
		if at[4] >= 0 {
			o.exports["default"] = statement.Name
		} else if at[2] >= 0 {
			o.exports[statement.Name] = statement.Name
		}
	}
	statement := &Statement{Span: span, Name: code[at[10]:at[11]], Value: span.From(at[11]), IsAsync: at[6] >= 0}
	switch keyword := code[at[8]:at[9]]; keyword {
	case "class", "interface", "type":
		statement.IsClass = true
		add(statement)
	case "const", "let", "var":
		for _, declarator := range declarators(span.From(at[10])) {
			if match := nodeAssignment.FindStringSubmatch(declarator.Code()); match == nil {
				add(statement)
			} else if value := declarator.From(len(match[0]) - 1); !isRequire(value) {
				add(nodeValue(match[1], declarator, value))
			}
		}
	default:
		statement.IsFunction = true
		statement.Parameters = parametersIn(span.Inside(indexOrEnd(code, "(")))
		add(statement)
	}
}

func isRequire(value Span) bool {
	code := strings.TrimPrefix(value.Code(), "await ")
	return nodeRequire.FindString(code) == code
}

// declarators splits `a = 1, b = 2`, and not the type arguments of `a = f<B, C>()`.
func declarators(list Span) (parts []Span) {
	for _, item := range list.Items() {
		if last := len(parts) - 1; last >= 0 && !nodeAssignment.MatchString(item.Code()) {
			parts[last].End = item.End
		} else {
			parts = append(parts, item)
		}
	}
	return parts
}

func nodeValue(name string, span, value Span) *Statement {
	statement := &Statement{Span: span, Name: name, Value: value}
	at := nodeFunction.FindStringSubmatchIndex(value.Code())
	if at == nil {
		return statement
	}
	if statement.IsAsync, statement.IsFunction = at[2] >= 0, true; at[6] < 0 {
		statement.Parameters = parametersIn(value.Slice(max(0, at[3]), at[1]-len("=>")))
	} else {
		parameters := value.Inside(at[6])
		statement.IsFunction = at[4] >= 0 || nodeArrow.MatchString(value.Code()[parameters.End-value.Start:])
		statement.Parameters = parametersIn(parameters)
	}
	return statement
}
