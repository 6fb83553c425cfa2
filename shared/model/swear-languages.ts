/** The languages that have a list of swear words. A post in any other gets no swear count. */
export const SWEAR_LANGUAGES = ["en", "es", "pt", "fr", "de", "it", "nl", "pl"] as const;

export type SwearLanguage = (typeof SWEAR_LANGUAGES)[number];

export const hasSwearList = (lang: string | undefined): lang is SwearLanguage =>
  SWEAR_LANGUAGES.includes(lang as SwearLanguage);
