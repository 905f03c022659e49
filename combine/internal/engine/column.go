package engine

import (
	"slices"
	"unsafe"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/bitutil"
	"github.com/apache/arrow-go/v18/arrow/memory"
)

// column gathers vectors into the buffers of one Arrow array, and reuses them for the next.
type column struct {
	layout  layout
	rows    int
	valid   []byte
	offsets []int32 // for text only
	data    []byte
}

func (c *column) append(from vector) error {
	c.valid = growBitmap(c.valid, c.rows+from.rows)
	if from.valid == nil {
		bitutil.SetBitsTo(c.valid, int64(c.rows), int64(from.rows), true)
	} else {
		bitutil.CopyBitmap(from.valid, 0, from.rows, c.valid, c.rows)
	}
	err := c.layout.get(c, from)
	c.rows += from.rows
	return err
}

// take empties the column. The array is valid until the next append.
func (c *column) take(t arrow.DataType) arrow.Array {
	buffers := []*memory.Buffer{memory.NewBufferBytes(c.valid)}
	if len(c.offsets) > 0 {
		buffers = append(buffers, memory.NewBufferBytes(arrow.GetBytes(c.offsets)))
	}
	buffers = append(buffers, memory.NewBufferBytes(c.data))
	data := array.NewData(t, c.rows, buffers, nil, c.rows-bitutil.CountSetBits(c.valid, 0, c.rows), 0)
	c.rows, c.valid, c.offsets, c.data = 0, c.valid[:0], c.offsets[:0], c.data[:0]
	return array.MakeFromData(data)
}

// extend makes room for n more values, and returns it.
func extend[T arrow.FixedWidthType](c *column, n int) []T {
	var value T
	start, size := len(c.data), n*int(unsafe.Sizeof(value))
	c.data = slices.Grow(c.data, size)[:start+size]
	return arrow.GetData[T](c.data[start:])
}

func growBitmap(bitmap []byte, bits int) []byte {
	return append(bitmap, make([]byte, int(bitutil.BytesForBits(int64(bits)))-len(bitmap))...)
}
