package engine

import (
	"unsafe"

	"github.com/apache/arrow-go/v18/arrow/bitutil"
	duckdb "github.com/duckdb/duckdb-go-bindings"
)

// chunkRows is the most rows in a data chunk.
var chunkRows = int(duckdb.VectorSize())

// vector is one column of a data chunk, seen in place, so that a row costs no call into C.
type vector struct {
	data  unsafe.Pointer
	valid []byte // a bitmap laid out as Arrow's; nil if no row is NULL
	rows  int
}

func view(v duckdb.Vector, rows int) vector {
	viewed := vector{data: duckdb.VectorGetData(v), rows: rows}
	if mask := duckdb.VectorGetValidity(v); mask != nil {
		viewed.valid = unsafe.Slice((*byte)(mask), bitutil.BytesForBits(int64(rows)))
	}
	return viewed
}

func vectorOf(chunk duckdb.DataChunk, column int) vector {
	return view(duckdb.DataChunkGetVector(chunk, duckdb.IdxT(column)), int(duckdb.DataChunkGetSize(chunk)))
}

func (v vector) isNull(row int) bool { return v.valid != nil && bitutil.BitIsNotSet(v.valid, row) }

func (v vector) setNull(row int) { bitutil.ClearBit(v.valid, row) }

// cells are a vector's values. Those of NULL rows hold anything.
func cells[T any](v vector) []T { return unsafe.Slice((*T)(v.data), v.rows) }

// interval is duckdb_interval.
type interval struct {
	months, days int32
	micros       int64
}

// hugeint is duckdb_hugeint.
type hugeint struct{ low, high uint64 }

// DuckDB flips a UUID's first bit, so that it sorts as a signed number.
const uuidSignBit = 1 << 63

// text is duckdb_string_t: up to inlineLength bytes padded with zeros, or four bytes and a pointer to all.
type text struct {
	length uint32
	inline [inlineLength]byte
}

const inlineLength = 12

func (t *text) pointer() unsafe.Pointer { return unsafe.Pointer(&t.inline[4]) }

func (t *text) bytes() []byte {
	if t.length <= inlineLength {
		return t.inline[:t.length]
	}
	return unsafe.Slice(*(**byte)(t.pointer()), t.length)
}

func (t *text) setInline(value []byte) {
	*t = text{length: uint32(len(value))}
	copy(t.inline[:], value)
}

// borrow does not copy a long value, which must stay pinned for as long as DuckDB reads the vector.
func (t *text) borrow(value []byte) {
	t.setInline(value)
	if len(value) > inlineLength {
		// As a number: the collector's write barrier would take the bytes overwritten for a pointer.
		*(*uintptr)(t.pointer()) = uintptr(unsafe.Pointer(&value[0]))
	}
}
