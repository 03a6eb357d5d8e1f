package main

import (
	"bytes"
	"encoding/gob"
	"io"
	"os"
	"os/exec"

	"github.com/futgen/futgen/examples/bench/cases"
)

// A process reads FUTGEN_DEVICE once, so each setting has a worker of its own, which times calls on host data.
type process struct {
	command  *exec.Cmd
	input    io.Closer
	requests *gob.Encoder
	replies  *gob.Decoder
}

type request struct {
	Entry   string
	Size    int
	Outputs bool // they are wanted
}

type reply struct {
	Seconds float64
	Outputs []byte // as cases.Write has them
}

func startWorker(device string) process {
	command := exec.Command(must(os.Executable()), "-worker")
	command.Env, command.Stderr = append(os.Environ(), "FUTGEN_DEVICE="+device), os.Stderr
	input, output := must(command.StdinPipe()), must(command.StdoutPipe())
	check(command.Start())
	return process{command, input, gob.NewEncoder(input), gob.NewDecoder(output)}
}

func (p process) ask(r request) (answer reply) {
	check(p.requests.Encode(r))
	check(p.replies.Decode(&answer))
	return answer
}

func (p process) stop() {
	check(p.input.Close())
	check(p.command.Wait())
}

func serve() {
	startDriver()
	requests, replies := gob.NewDecoder(os.Stdin), gob.NewEncoder(os.Stdout)
	for {
		var r request
		err := requests.Decode(&r)
		if err == io.EOF {
			return
		}
		check(err)
		e := entryNamed(r.Entry)
		seconds, values := medianSeconds(e.fast, e.args(r.Size))
		var written bytes.Buffer
		if r.Outputs {
			check(cases.Write(&written, outputs(values)))
		}
		check(replies.Encode(reply{seconds, written.Bytes()}))
	}
}
