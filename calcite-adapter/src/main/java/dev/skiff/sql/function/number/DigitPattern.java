package dev.skiff.sql.function.number;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.DecimalType;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Spark's pattern for numbers, such as {@code S$9,990.00}. Unlike a {@link NumberPattern} it never rounds, and shows a
 * sign only if it asks for one.
 *
 * @param groups the digits before the point, as the commas divide them. A group that begins with 0 is always full
 * @param fraction the point and the digits after it, if there is one
 */
public record DigitPattern(
        String leadingSign, String currency, List<String> groups, String fraction, String trailingSign) {
    private static final Pattern FORM =
            Pattern.compile("(S|MI|)(\\$?)((?:[09]{1,38}(?:,[09]{1,38}){0,37})?)(\\.[09]*|)(S|MI|PR|)");
    private static final Pattern NUMBER = Pattern.compile("([-+<]?)(\\$?)([0-9,]*)(\\.[0-9]*|)([-+>]?)");

    public static DigitPattern parse(String text) {
        Matcher parts =
                FORM.matcher(text.toUpperCase(Locale.ROOT).replace('G', ',').replace('D', '.'));
        long digits = text.chars().filter(Character::isDigit).count();
        if (digits == 0
                || digits > DecimalType.MAX_PRECISION
                || !parts.matches()
                || !(parts.group(1).isEmpty() || parts.group(5).isEmpty())) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT,
                    "'" + text
                            + "' is not a pattern for numbers such as S$9,990.00; it has 1 to 38 of 9 and 0, and may have"
                            + " commas, a point, a $ before them, and S or MI at one end or PR at the last");
        }
        return new DigitPattern(
                parts.group(1), parts.group(2), List.of(parts.group(3).split(",", -1)), parts.group(4), parts.group(5));
    }

    /** The type that holds every number of this pattern. */
    public DecimalType type() {
        return new DecimalType(wholeDigits() + places(), places());
    }

    /** Null if the text does not fit. White space does not count. */
    public @Nullable BigDecimal read(String text) {
        Matcher parts = NUMBER.matcher(text.replaceAll("\\s", ""));
        if (!parts.matches()
                || (parts.group(3) + parts.group(4)).isEmpty()
                || !parts.group(2).equals(currency)
                || parts.group(4).length() > fraction.length()
                || !fitsGroups(parts.group(3).split(",", -1))) {
            return null;
        }
        String signs = parts.group(1) + " " + parts.group(5);
        boolean negative = !signs.isBlank() && signs.equals(signs(true));
        if (!signs.isBlank() && !negative && !signs.equals(signs(false))) {
            return null;
        }
        BigDecimal number = new BigDecimal("0" + parts.group(3).replace(",", "") + parts.group(4)).setScale(places());
        return negative ? number.negate() : number;
    }

    /** A number with too many digits on either side of the point gives a # for each digit. */
    public String format(BigDecimal number) {
        BigDecimal magnitude = number.abs().stripTrailingZeros();
        String whole = magnitude.compareTo(BigDecimal.ONE) < 0
                ? ""
                : magnitude.toBigInteger().toString();
        String digits = whole.length() > wholeDigits() || magnitude.scale() > places()
                ? (String.join(" ", groups) + fraction).replaceAll("[09]", "#")
                : wholeText(whole) + fractionText(magnitude);
        String padded = currency + digits;
        String[] around = signs(number.signum() < 0).split(" ", -1);
        String signed = around[0] + padded.stripLeading() + around[1];
        // The sign stands next to the number. Where the pattern's sign shows nothing, spaces keep its place.
        int after = around[1].isEmpty() && !trailingSign.isEmpty() ? signWidth(trailingSign) : 0;
        int width = padded.length() + signWidth(leadingSign) + signWidth(trailingSign);
        return " ".repeat(width - signed.length() - after) + signed + " ".repeat(after);
    }

    /** What stands before and after the digits, with a space between. */
    private String signs(boolean negative) {
        if (trailingSign.equals("PR")) {
            return negative ? "< >" : " ";
        }
        return sign(leadingSign, negative) + " " + sign(trailingSign, negative);
    }

    private static String sign(String token, boolean negative) {
        return negative && !token.isEmpty() ? "-" : token.equals("S") ? "+" : "";
    }

    private static int signWidth(String token) {
        return token.equals("PR") ? 2 : token.isEmpty() ? 0 : 1;
    }

    private boolean fitsGroups(String[] given) {
        boolean fits = given.length <= groups.size();
        for (int back = 1; back <= groups.size(); back++) {
            String group = groups.get(groups.size() - back);
            int length = back <= given.length ? given[given.length - back].length() : 0;
            fits &= group.startsWith("0") ? length == group.length() : length <= group.length();
        }
        return fits;
    }

    private String wholeText(String whole) {
        boolean zeroBeforePoint = whole.isEmpty() && !fraction.isEmpty() && wholeDigits() > 0;
        String shown = zeroBeforePoint ? "0" : whole;
        String digits = " ".repeat(wholeDigits() - shown.length()) + shown;
        StringBuilder text = new StringBuilder();
        int start = 0;
        for (String group : groups) {
            if (start > 0) {
                text.append(text.charAt(text.length() - 1) == ' ' ? ' ' : ',');
            }
            String part = digits.substring(start, start + group.length());
            text.append(group.startsWith("0") ? part.replace(' ', '0') : part);
            start += group.length();
        }
        return text.toString();
    }

    private String fractionText(BigDecimal magnitude) {
        String plain = magnitude.setScale(places()).toPlainString();
        return places() == 0 ? " ".repeat(fraction.length()) : plain.substring(plain.indexOf('.'));
    }

    private int wholeDigits() {
        return String.join("", groups).length();
    }

    private int places() {
        return Math.max(0, fraction.length() - 1);
    }
}
