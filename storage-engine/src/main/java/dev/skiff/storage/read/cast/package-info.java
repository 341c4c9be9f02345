/** Reads what was stored under an older type as Paimon does, which is not always as SQL casts it. */
package dev.skiff.storage.read.cast;
