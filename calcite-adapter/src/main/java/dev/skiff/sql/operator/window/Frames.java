package dev.skiff.sql.operator.window;

import java.util.Arrays;

/** The frames of some rows. Each is the same number of ranges, which ascend and may be empty; EXCLUDE makes it three. */
final class Frames {
    private final int pieces;
    private final int[] edges;

    Frames(int count, int pieces) {
        this.pieces = pieces;
        edges = new int[2 * pieces * count];
    }

    void set(int i, int piece, int from, int to) {
        edges[2 * (i * pieces + piece)] = from;
        edges[2 * (i * pieces + piece) + 1] = Math.max(from, to);
    }

    int count() {
        return edges.length / (2 * pieces);
    }

    int pieces() {
        return pieces;
    }

    int from(int i, int piece) {
        return edges[2 * (i * pieces + piece)];
    }

    int to(int i, int piece) {
        return edges[2 * (i * pieces + piece) + 1];
    }

    int size(int i) {
        int size = 0;
        for (int piece = 0; piece < pieces; piece++) {
            size += to(i, piece) - from(i, piece);
        }
        return size;
    }

    long totalSize() {
        long total = 0;
        for (int i = 0; i < count(); i++) {
            total += size(i);
        }
        return total;
    }

    /** The row at a place in a frame, from 0; or -1. */
    int rowAt(int i, long place) {
        long rest = place;
        for (int piece = 0; piece < pieces && rest >= 0; piece++) {
            if (rest < to(i, piece) - from(i, piece)) {
                return (int) (from(i, piece) + rest);
            }
            rest -= to(i, piece) - from(i, piece);
        }
        return -1;
    }

    boolean isSame(int i, Frames other, int j) {
        int width = 2 * pieces;
        return Arrays.equals(edges, i * width, (i + 1) * width, other.edges, j * width, (j + 1) * width);
    }

    /** These frames without those that equal the one before. Writes where each has gone to {@code ids}. */
    Frames withoutRepeats(int[] ids) {
        int count = 0;
        for (int i = 0; i < ids.length; i++) {
            count += i == 0 || !isSame(i, this, i - 1) ? 1 : 0;
            ids[i] = count - 1;
        }
        Frames distinct = new Frames(count, pieces);
        for (int i = 0; i < ids.length; i++) {
            System.arraycopy(edges, 2 * pieces * i, distinct.edges, 2 * pieces * ids[i], 2 * pieces);
        }
        return distinct;
    }

    Frames skip(int count) {
        Frames rest = new Frames(count() - count, pieces);
        System.arraycopy(edges, 2 * pieces * count, rest.edges, 0, rest.edges.length);
        return rest;
    }

    /** The same frames in the numbering of the eligible rows. */
    Frames within(EligibleRows eligible) {
        Frames mapped = new Frames(count(), pieces);
        Arrays.setAll(mapped.edges, i -> eligible.countBefore(edges[i]));
        return mapped;
    }
}
