/**
 * Maps in Paimon's layout {@code shared-shredding}. A file numbers a map's keys, and holds each row as a ROW: the key in each slot,
 * the slots' values, and a map for the entries that got no slot. {@link dev.skiff.storage.format.slots.SlotLegend} has the names.
 */
package dev.skiff.storage.format.slots;
