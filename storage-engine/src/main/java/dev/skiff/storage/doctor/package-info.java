/**
 * Says why a table is slow or big, from its metadata and a listing of its folder. It changes nothing and opens no data file.
 * {@code Doctor} runs the checks: {@code LayoutChecks} for what slows reads, {@code SpaceCheck} for what each byte is kept for.
 */
package dev.skiff.storage.doctor;
