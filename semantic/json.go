package semantic

import (
	"slices"

	"github.com/sutura-proxy/sutura-proxy/internal/sqltype"
	"github.com/sutura-proxy/sutura-proxy/internal/tree"
)

// JSON can be built, which drivers do as they browse, but not taken apart.

func (b *binder) jsonText(e tree.Expr, at int32) tree.Expr {
	e = b.printed(b.typed(e))
	switch t := e.Type(); {
	case t.Array || isRecord(e) || t.Kind == kTS || t.Kind == kTZ || t.Kind.IsFloat():
		return b.unsupported(at, "a JSON value of this type")
	case t.Face == sqltype.JSON || t == tree.Boolean || t.Kind.IsNumber() && t.Face == sqltype.Plain:
		return b.convert(e, text)
	}
	return tree.Apply(tree.QuoteJSON, text, b.convert(e, text))
}

func toJSON(b *binder, c callee, args []tree.Expr) tree.Expr {
	if len(args) != 1 {
		return b.noSuchCall(c, args)
	}
	return tree.CastTo(b.jsonText(args[0], c.at), sqltype.JSON.Type())
}

func buildObject(b *binder, c callee, args []tree.Expr) tree.Expr {
	if len(args)%2 != 0 {
		return b.noSuchCall(c, args)
	}
	members := []tree.Expr{textConstant(", "), tree.Null(text)}
	for pair := range slices.Chunk(args, 2) {
		key := tree.Apply(tree.QuoteJSON, text, b.convert(b.single(pair[0], c.at), text))
		value := tree.Apply(tree.Coalesce, text, b.jsonText(pair[1], c.at), textConstant("null"))
		members = append(members, tree.Apply(tree.Concat, text, key, textConstant(" : "), value))
	}
	object := tree.Apply(tree.Concat, text, textConstant("{"), tree.Apply(tree.ConcatWith, text, members...), textConstant("}"))
	return tree.CastTo(object, sqltype.JSON.Type())
}
