// Package plan copies, packs and compares values of any Go type.
//
// Reflection runs once for each type, and gives a [Plan]: a graph of nodes, each with flat
// lists of where its numbers and its references lie in memory. A [Schema] is the same graph
// as text, without the memory, for replays and the handshake.
//
// A plain value is one run of memory, and needs no more. Any other is handled by a [Worker]
// in three passes, none of them recursive over the data:
//
//  1. scan finds a view for all that a pointer, slice, map or interface refers to;
//  2. merge joins the views that overlap into blocks, as when a pointer leads into a slice;
//  3. copy or pack goes over the blocks.
//
// docs/state.md has the rules and the packed form.
package plan
