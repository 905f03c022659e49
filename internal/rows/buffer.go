package rows

import (
	"sync"

	"github.com/apache/arrow-go/v18/arrow/memory"
)

// buffer is the memory behind one Arrow buffer. It comes back for a later batch once the last
// holder has released it, so a sink that retains a batch is safe.
type buffer struct {
	bytes    []byte
	returned *returned
}

// take hands the bytes to Arrow, and goes on in memory that an earlier batch has given back.
func (b *buffer) take() *memory.Buffer {
	if b.returned == nil {
		b.returned = new(returned)
	}
	taken := memory.NewBufferWithAllocator(b.bytes, b.returned)
	b.bytes = b.returned.Allocate(len(b.bytes))[:0]
	return taken
}

// pad adds zeros up to size.
func (b *buffer) pad(size int) {
	if missing := size - len(b.bytes); missing > 0 {
		b.bytes = append(b.bytes, make([]byte, missing)...)
	}
}

func (b *buffer) setBit(i int) {
	b.pad(bitmapBytes(i + 1))
	b.bytes[i/8] |= 1 << (i % 8)
}

func bitmapBytes(bits int) int { return (bits + 7) / 8 }

// returned is a memory.Allocator that keeps the last memory freed, by any goroutine.
type returned struct {
	mu    sync.Mutex
	spare []byte
}

func (r *returned) Allocate(size int) []byte {
	r.mu.Lock()
	defer r.mu.Unlock()
	spare := r.spare
	r.spare = nil
	return append(spare[:0], make([]byte, size)...)
}

func (r *returned) Reallocate(size int, old []byte) []byte {
	return memory.DefaultAllocator.Reallocate(size, old)
}

func (r *returned) Free(memory []byte) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.spare = memory
}
