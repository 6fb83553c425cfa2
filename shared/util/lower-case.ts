/** Unicode lowers Turkish İ to an i with a second dot, which nobody types: #İzmir and #izmir would be two hashtags. */
export const lowerCase = (text: string): string => text.replaceAll("İ", "i").toLowerCase();
