package dev.skiff.sql.operator;

/**
 * Says that a window's rows are of no use past some rank in their partition, so that it may leave out any of those. The
 * ranks of the ones that it keeps need only be past the limit too.
 *
 * @param dense whether the rank is that of DENSE_RANK, and not of RANK or ROW_NUMBER
 */
public record RankLimit(int most, boolean dense) {}
