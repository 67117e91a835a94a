/*
 * Program state: the variables of the ledgers, the executor and the fake kernel that one program
 * changes. They lie in one section, which is zeroed when a program ends and is part of a snapshot.
 * So they have no initialisers, and point only to the pool or to what never changes.
 */
#ifndef SEAM_STATE_STATE_H
#define SEAM_STATE_STATE_H

#define PROGRAM_STATE __attribute__((section("verbsfuzz_state")))

#endif
