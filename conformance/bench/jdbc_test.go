package bench_test

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"

	"github.com/sutura-proxy/sutura-proxy/compose"
)

func jdbc(b bench) {
	proxy, listColumns := b.serve(deployment{}), b.startJava()
	b.race(listColumns(b.databaseURL(whole), plainSchema)) // for the JVM to compile the driver
	ms := b.race(listColumns(b.databaseURL(whole), plainSchema), listColumns(proxy.url, "public"))
	b.printTable("JDBC, median ms. PostgreSQL asks for no password, and the proxy checks a token:",
		"Step | PostgreSQL | Proxy | Proxy ÷ PostgreSQL", []row{line("Connect, log in and list a view's columns", ms[0], ms[1], ms[1]/ms[0])})
}

// startJava runs one JVM for all laps, which times itself.
func (b bench) startJava() func(url, schema string) lap {
	java := exec.CommandContext(b.ctx, compose.Program(b, "java"), "-cp", compose.JDBCDriver(b), "testdata/ListColumns.java")
	java.Stderr = os.Stderr
	requests, err := java.StdinPipe()
	b.must(err)
	pipe, err := java.StdoutPipe()
	b.must(err)
	b.must(java.Start())
	b.Cleanup(func() {
		_ = requests.Close()
		_ = java.Wait() // a failure has failed a lap already
	})
	replies := bufio.NewReader(pipe)
	return func(url, schema string) lap {
		return func(int) (ms float64) {
			_, err := fmt.Fprintln(requests, "jdbc:"+url, schema)
			b.must(err)
			_, err = fmt.Fscanln(replies, &ms)
			b.must(err)
			return ms
		}
	}
}
