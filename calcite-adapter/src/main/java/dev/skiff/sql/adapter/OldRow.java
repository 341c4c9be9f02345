package dev.skiff.sql.adapter;

import dev.skiff.storage.vector.Batch;

/**
 * A row of the table that an UPDATE or DELETE changes, as the scan read it. It passes through Calcite unopened, so the
 * columns that the statement leaves alone keep every digit, and equal rows of an append table keep their addresses.
 */
record OldRow(Batch batch, int row) {}
