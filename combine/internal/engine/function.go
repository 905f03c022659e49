package engine

/*
#include <stdlib.h>

void suturaCallFunction(void *info, void *input, void *output);
*/
import "C"

import (
	"errors"
	"fmt"
	"runtime/cgo"
	"unsafe"

	duckdb "github.com/duckdb/duckdb-go-bindings"

	"github.com/sutura-proxy/sutura-proxy/internal/scalar"
)

func (s *Session) register(function scalar.Function) error {
	text := duckdb.CreateLogicalType(duckdb.TypeVarchar)
	defer duckdb.DestroyLogicalType(&text)
	f := duckdb.CreateScalarFunction()
	defer duckdb.DestroyScalarFunction(&f)

	duckdb.ScalarFunctionSetName(f, function.Name)
	for range function.Arity {
		duckdb.ScalarFunctionAddParameter(f, text)
	}
	duckdb.ScalarFunctionSetReturnType(f, text)
	duckdb.ScalarFunctionSetFunction(f, C.suturaCallFunction)

	// C may not keep a Go pointer, so it keeps a handle.
	handle := C.malloc(C.size_t(unsafe.Sizeof(cgo.Handle(0))))
	*(*cgo.Handle)(handle) = cgo.NewHandle(function)
	duckdb.ScalarFunctionSetExtraInfo(f, handle, C.free)

	if duckdb.RegisterScalarFunction(s.conn, f) != duckdb.StateSuccess {
		return fmt.Errorf("DuckDB rejects the function %s", function.Name)
	}
	return nil
}

//export suturaCallFunction
func suturaCallFunction(infoPtr, input, output unsafe.Pointer) {
	info := duckdb.FunctionInfo{Ptr: infoPtr}
	function := (*cgo.Handle)(duckdb.ScalarFunctionGetExtraInfo(info)).Value().(scalar.Function)
	if err := call(function, duckdb.DataChunk{Ptr: input}, duckdb.Vector{Ptr: output}); err != nil {
		duckdb.ScalarFunctionSetError(info, raise(err))
	}
}

// call recovers, because a panic that unwound through DuckDB would leave its locks held.
func call(function scalar.Function, input duckdb.DataChunk, output duckdb.Vector) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("%s panicked: %v", function.Name, value)
		}
	}()
	columns := make([]vector, function.Arity)
	for i := range columns {
		columns[i] = vectorOf(input, i)
	}
	args := make([]string, function.Arity)
	duckdb.VectorEnsureValidityWritable(output)
	results := view(output, int(duckdb.DataChunkGetSize(input)))
	for row := range results.rows {
		if !readArguments(args, columns, row) {
			results.setNull(row)
			continue
		}
		result, err := function.Call(args)
		if errors.Is(err, scalar.ErrNull) {
			results.setNull(row)
			continue
		}
		if err != nil {
			return err
		}
		if len(result) <= inlineLength {
			cells[text](results)[row].setInline([]byte(result))
		} else {
			duckdb.VectorAssignStringElement(output, duckdb.IdxT(row), result)
		}
	}
	return nil
}

// readArguments reports false if one is NULL.
func readArguments(args []string, columns []vector, row int) bool {
	for i, column := range columns {
		if column.isNull(row) {
			return false
		}
		args[i] = string(cells[text](column)[row].bytes())
	}
	return true
}
