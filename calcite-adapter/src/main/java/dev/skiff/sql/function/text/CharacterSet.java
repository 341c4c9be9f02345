package dev.skiff.sql.function.text;

import java.util.BitSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The characters that one item of a regular expression matches, such as {@code [^/]} or {@code \d}. Java's matcher is asked
 * once about each, so its rules of classes and case hold without being repeated here.
 */
final class CharacterSet {
    private static final int ASCII = 128;
    private static final Pattern ALL_BUT_ONE_MARK = Pattern.compile("\\.|\\[\\^[ !-/:-@_`{-~]]");

    private final Matcher item;
    private final boolean[] ascii = new boolean[ASCII];
    private final BitSet asked = new BitSet();
    private final BitSet others = new BitSet();

    /** Whether it has every character but {@link #lacking}. */
    private final boolean nearlyAll;

    /** A byte that no text has, if it lacks none. */
    private byte lacking = (byte) 0xFF;

    /** The switches are those at the start of the expression, such as {@code (?i)}. */
    CharacterSet(String source, String switches, int flags) {
        item = Pattern.compile(switches + source, flags).matcher("");
        nearlyAll = ALL_BUT_ONE_MARK.matcher(source).matches();
        for (int character = 0; character < ASCII; character++) {
            ascii[character] = ask(character);
            lacking = ascii[character] ? lacking : (byte) character;
        }
    }

    /** Whether a member may start with the byte. */
    boolean mayStartWith(byte first) {
        return first < 0 ? Utf8.startsCodePoint(first) : ascii[first];
    }

    /** The position after the character there, if that is a member, and otherwise -1. The text is well-formed. */
    int after(byte[] data, int position, int end) {
        if (position == end) {
            return -1;
        }
        byte first = data[position];
        if (first >= 0) {
            return ascii[first] ? position + 1 : -1;
        }
        int length = Integer.numberOfLeadingZeros(~first << 24);
        int point = Utf8.codePoint(data, position, length);
        if (!asked.get(point)) {
            asked.set(point);
            others.set(point, ask(point));
        }
        return others.get(point) ? position + length : -1;
    }

    /** The position after as many members as stand there, up to a number. */
    int afterRun(byte[] data, int from, int end, int most) {
        if (nearlyAll && most >= end - from) {
            return Utf8.find(data, from, end, lacking);
        }
        int position = from;
        for (int count = 0; count < most; count++) {
            int next = after(data, position, end);
            if (next < 0) {
                break;
            }
            position = next;
        }
        return position;
    }

    private boolean ask(int point) {
        return item.reset(Character.toString(point)).matches();
    }
}
