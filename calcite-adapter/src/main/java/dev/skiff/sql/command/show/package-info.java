/** {@code SHOW} and {@code DESCRIBE}. */
package dev.skiff.sql.command.show;
