package dev.skiff.sql.command;

import dev.skiff.sql.parser.Isolation;
import dev.skiff.sql.parser.OnDuplicateKey;
import dev.skiff.sql.parser.dialect.Dialect;

/** The settings of a session that decide what a statement means. */
public record StatementRules(Dialect dialect, Isolation isolation, OnDuplicateKey onDuplicateKey) {}
