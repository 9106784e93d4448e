//go:build clients

package clients

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
)

// A toolCall is what the model asks for.
type toolCall struct {
	tool  string
	input any
}

// A model makes its tool calls, one a turn, and then ends the conversation.
type model struct {
	calls []toolCall

	mu       sync.Mutex
	requests []string
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var reply func(turn string, call *toolCall) []object
	switch {
	case r.URL.Path == "/v1/messages":
		reply = claudeTurn
	case r.URL.Path == "/v1/responses":
		reply = codexTurn
	case r.URL.Path == "/v1/chat/completions":
		reply = copilotTurn
	case strings.HasSuffix(r.URL.Path, ":streamGenerateContent"):
		reply = geminiTurn
	default:
		http.NotFound(w, r)
		return
	}
	body, _ := io.ReadAll(r.Body)
	m.mu.Lock()
	defer m.mu.Unlock()
	var call *toolCall
	if len(m.requests) < len(m.calls) {
		call = &m.calls[len(m.requests)]
	}
	m.requests = append(m.requests, string(body))
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range reply(fmt.Sprint(len(m.requests)), call) {
		if kind, ok := event["type"]; ok {
			fmt.Fprintf(w, "event: %s\n", kind)
		}
		fmt.Fprintf(w, "data: %s\n\n", encode(event))
	}
}

// heard returns the last request, which holds the result of every call, if the client got that far.
func (m *model) heard() (text string, finished bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.requests) <= len(m.calls) {
		return "", false
	}
	return m.requests[len(m.requests)-1], true
}

func claudeTurn(turn string, call *toolCall) []object {
	block, delta, stop := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": "done"}, "end_turn"
	if call != nil {
		block = object{"type": "tool_use", "id": "toolu_" + turn, "name": call.tool, "input": object{}}
		delta, stop = object{"type": "input_json_delta", "partial_json": encode(call.input)}, "tool_use"
	}
	usage := object{"input_tokens": 1, "output_tokens": 1}
	return []object{
		{"type": "message_start", "message": object{"id": "msg_" + turn, "type": "message", "role": "assistant", "model": "mock", "content": []any{}, "usage": usage}},
		{"type": "content_block_start", "index": 0, "content_block": block},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": usage},
		{"type": "message_stop"},
	}
}

func codexTurn(turn string, call *toolCall) []object {
	item := object{"type": "message", "role": "assistant", "id": "m" + turn, "content": []object{{"type": "output_text", "text": "done"}}}
	if call != nil {
		item = object{"type": "function_call", "call_id": "call_" + turn, "name": call.tool, "arguments": encode(call.input)}
	}
	return []object{
		{"type": "response.created", "response": object{"id": "r" + turn}},
		{"type": "response.output_item.done", "item": item},
		{"type": "response.completed", "response": object{"id": "r" + turn}},
	}
}

func geminiTurn(_ string, call *toolCall) []object {
	part := object{"text": "done"}
	if call != nil {
		part = object{"functionCall": object{"name": call.tool, "args": call.input}}
	}
	return []object{{"candidates": []object{{"content": object{"role": "model", "parts": []object{part}}, "finishReason": "STOP"}}}}
}

func copilotTurn(turn string, call *toolCall) []object {
	delta, stop := object{"role": "assistant", "content": "done"}, "stop"
	if call != nil {
		function := object{"name": call.tool, "arguments": encode(call.input)}
		delta = object{"role": "assistant", "tool_calls": []object{{"index": 0, "id": "call_" + turn, "type": "function", "function": function}}}
		stop = "tool_calls"
	}
	return []object{{"id": "c" + turn, "object": "chat.completion.chunk", "model": "mock", "choices": []object{{"index": 0, "delta": delta, "finish_reason": stop}}}}
}
