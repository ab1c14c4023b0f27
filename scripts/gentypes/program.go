package main

import (
	"errors"
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

// program is a set of type-checked Go packages.
type program struct {
	packages map[string]*packages.Package
	// comments has the doc comment of each type and field, by the position of its name.
	comments map[token.Pos]string
}

func loadProgram(pattern string) (*program, error) {
	loaded, err := packages.Load(&packages.Config{
		Mode:       packages.NeedName | packages.NeedImports | packages.NeedSyntax | packages.NeedTypes | packages.NeedTypesInfo,
		BuildFlags: []string{"-buildvcs=false"},
	}, pattern)
	if err != nil {
		return nil, err
	}
	p := &program{packages: map[string]*packages.Package{}, comments: map[token.Pos]string{}}
	for _, pkg := range loaded {
		for _, loadErr := range pkg.Errors {
			err = errors.Join(err, loadErr)
		}
		p.packages[pkg.PkgPath] = pkg
		for _, file := range pkg.Syntax {
			p.collectComments(file)
		}
	}
	return p, err
}

func (p *program) collectComments(file *ast.File) {
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.GenDecl:
			for _, spec := range node.Specs {
				if spec, ok := spec.(*ast.TypeSpec); ok {
					p.comments[spec.Name.Pos()] = node.Doc.Text() + spec.Doc.Text()
				}
			}
		case *ast.Field:
			if len(node.Names) > 0 {
				p.comments[node.Names[0].Pos()] = node.Doc.Text()
			}
		}
	}
}

// method is one call of newMethod or newBinaryMethod.
type method struct {
	name              string
	request, response types.Type
}

// findMethods returns the methods that pkg declares, sorted by name.
func findMethods(pkg *packages.Package) ([]method, error) {
	var methods []method
	for _, file := range pkg.Syntax {
		for node := range ast.Preorder(file) {
			call, ok := node.(*ast.CallExpr)
			if !ok {
				continue
			}
			function, ok := call.Fun.(*ast.Ident)
			if !ok || function.Name != "newMethod" && function.Name != "newBinaryMethod" {
				continue
			}
			name := pkg.TypesInfo.Types[call.Args[0]].Value
			if name == nil {
				return nil, fmt.Errorf("%s: the method name must be a constant", pkg.Fset.Position(call.Pos()))
			}
			typeArguments := pkg.TypesInfo.Instances[function].TypeArgs
			methods = append(methods, method{constant.StringVal(name), typeArguments.At(0), typeArguments.At(1)})
		}
	}
	slices.SortFunc(methods, func(a, b method) int { return strings.Compare(a.name, b.name) })
	return methods, nil
}

// findEnumValues returns the sorted values of the string constants of type t in its package.
func findEnumValues(t *types.Named) (values []string) {
	scope := t.Obj().Pkg().Scope()
	for _, name := range scope.Names() {
		if c, ok := scope.Lookup(name).(*types.Const); ok && types.Identical(c.Type(), t) && c.Val().Kind() == constant.String {
			values = append(values, constant.StringVal(c.Val()))
		}
	}
	slices.Sort(values)
	return slices.Compact(values)
}

// hasMethod reports whether *t has any of the named methods.
func hasMethod(t types.Type, names ...string) bool {
	methods := types.NewMethodSet(types.NewPointer(t))
	return slices.ContainsFunc(names, func(name string) bool { return methods.Lookup(nil, name) != nil })
}
