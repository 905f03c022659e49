package execute

import (
	"crypto/sha256"
	"encoding/binary"
	"sync"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/sutura-proxy/sutura-proxy/internal/pgvalue"
	"github.com/sutura-proxy/sutura-proxy/internal/rows"
)

// maxBrowsingBytes bounds all the kept answers together.
const maxBrowsingBytes = 16 << 20

// browsing keeps the answers of statements that read only pg_catalog, which every connection of a tool
// repeats. Its key is a hash of the statement and of every value that it reads, so a kept answer is the
// one that a worker would give this caller now. No answer from a source is ever kept.
type browsing struct {
	mu      sync.Mutex
	answers map[fingerprint][]arrow.RecordBatch
	bytes   int64
}

type fingerprint [sha256.Size]byte

func (j *Job) browses() bool { return len(j.legs) == 0 && len(j.system) > 0 }

func (j *Job) fingerprint() fingerprint {
	var all []byte
	count := func(n int) { all = binary.AppendUvarint(all, uint64(n)) }
	add := func(values []pgvalue.Value) {
		count(len(values))
		for _, v := range values {
			if v.Null {
				count(0)
				continue
			}
			count(len(v.Text) + 1)
			all = append(all, v.Text...)
		}
	}
	add([]pgvalue.Value{pgvalue.Text(j.combine.SQL)})
	add(j.combine.Params)
	for _, input := range j.system {
		count(len(input.Rows()))
		for _, row := range input.Rows() {
			add(row)
		}
	}
	return sha256.Sum256(all)
}

// answer returns the kept answer, or else computes and keeps it. The garbage collector frees the batches.
func (b *browsing) answer(key fingerprint, compute func() ([]arrow.RecordBatch, error)) (_ []arrow.RecordBatch, err error) {
	b.mu.Lock()
	answer, kept := b.answers[key]
	b.mu.Unlock()
	if kept {
		return answer, nil
	}
	if answer, err = compute(); err != nil {
		return nil, err
	}
	const overhead = 4 << 10
	size := int64(overhead)
	for _, batch := range answer {
		size += rows.Size(batch)
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.answers == nil || b.bytes+size > maxBrowsingBytes {
		b.answers, b.bytes = map[fingerprint][]arrow.RecordBatch{}, 0
	}
	if size <= maxBrowsingBytes {
		b.answers[key], b.bytes = answer, b.bytes+size
	}
	return answer, nil
}
