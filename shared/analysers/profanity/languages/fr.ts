import type { Lexicon } from "./lexicon.ts";

const ER = "(e|es|ent|er|ez|ons|ee|ees|ais|ait|aient|ant|era|erai|eras|erais|erait|eront)";
const TO_BE = "est|es|suis|etes|sont|etre|etait|etais|chui|cest|c|soit|sois";

export const fr: Lexicon = {
  words: {
    merde: `merdes merd(ique|ier|euse|asse|ouille)s? merdeux merd(er|ee|ait|ent|oyer) merd mrd mrde
      emmerd${ER} emmerd(eur|euse|ement|ante|ant)s? demm?erd${ER} enmerd${ER}`,
    putain: "putains put1 put(in|ain|ein|aing|aine|ins) ptn ptain ptin p'tain",
    con: "cons conne connes deconn(e|es|ent|er|ez|ais|ait|ant) ducon conn?eries?",
    connard: "[ck]onn?ards? conn?ass?es? connar",
    pute: "putes put(asse|assier|assiere|erie)s? putaclics?",
    bordel: "bordels bordeliques? bdl",
    chier: "chi(e|es|ent|ez|ee|ait|ais|era|erai) chiant(e|es|s)? chi(eur|euse|otte|asse|erie)s? faichier",
    cul: "culs trouducs? trouduculs?",
    foutre:
      "fout fous foutent foutez foutons foutai[st] foutaient foutr(a|ai|ais|ait|ont) foutu(e|s|es)? foutant foutoir foutage foutaises? osef jmenfou[st]? menfou[st]? fou",
    enculé: `encul${ER} encul(eur|erie|ade)s? enkul(e|es|er) nkl`,
    salope: "salopes salop(s|ard|ards|erie|eries)? salauds?",
    couille:
      "couilles couill(on|onne|onnade|u)s? couillonn(er|e|es) blc balek balec bal?lec[ks] cassecouilles? couilles?molles? jmenbl?c",
    niquer: `niqu${ER} nik(e|er|ez)? ntm nique(ta|sa)mere`,
    baiser: "bais(e|es|ent|ez|ee|ees|ait|ais|able|eur|euse)",
    bite: "bites chibres? teubs? zobs?",
    branler: `branl${ER} branl(eur|euse|ette)s?`,
    "fils de pute": "fdps? fdpute filsdeputes?",
    "ta gueule": "tg ftg tagueule vtff vtf",
    bâtard: "batard(s|e|es)? btrd",
    enfoiré: "enfoire(s|e|es)?",
    pétasse: "petasses pouf?fiasses? grognasses? garces? tepus? catins?",
    chatte: "chattes",
    sucer: "suceu(r|se)s? suce",
    nichons: "nichon",
    pisser: `piss${ER} pisseuses?`,
    tabarnak: "tabarna(k|c|que)s? [ck]ali(sse|ss|ce) crisse ostie osti esti estie",
    pédé: "pedes? pds? pedales? tapettes? tafioles? tarlou[sz]es? tantou[sz]es? fiottes?",
    gouine: "gouines",
    nègre: "negres? negresses? negros? bamboulas?",
    bougnoule: "bougnoule?s? bicots?",
    youpin: "youpin(s|e|es)",
    chinetoque: "chinetoques niakoues?",
    gogol: "gogole?s? trisos?",
  },
  phrases: {
    "fils de pute": "(fils|fille|enfants?) de pute",
    "ta gueule": "(ta|vos) gueules?, ferme[rz]? (ta|sa|votre|vos|leur|leurs) gueules?",
  },
  stems: {
    "fils de pute": /filsdepute/,
    merde: /merd(?:e|ique)(?!ka)/,
    putain: /putain/,
    connard: /connard|connasse/,
    enculé: /encule/,
    chier: /fai[st]chier/,
    couille: /couilles/,
  },
  homonyms: [
    // Posts that are tagged French are often partly Spanish or Italian.
    { forms: "con", unless: "_ (el|los|las|mi|una|su|carne|lo|gli), (comic|chili|chile|pros?) (% )?_" },
    {
      forms: "baiser",
      unless: "(un|le|ce|du|premier|dernier|doux|gros|petit|tendre|long|son|ton|mon|au) _, _ (de|du|vole)",
    },
    {
      forms: "baises?",
      unless: "_ (% )?(main|la main), (en|une forte|a la) _, _ (de|des|du) (prix|impots|taux|chomage)",
    },
    {
      forms: "fous?",
      only: "(en|men|jmen|sen|ten) _, _ (de (ma|ta|sa|notre|nous|moi|toi|la gueule)|rien|le camp|la paix), (je|tu|jme|me|tu te|se|ca|ca me) _, _ (% )?(moi|toi) la",
    },
    { forms: "chattes?", only: "(ta|grosse|de la|quelle|lech\\w+ la|bouff\\w+ la) _, _ a (ta|sa)" },
    {
      forms: "pedales? tapettes?",
      only: "(sale|grosse|petite|bande de|espece de|es une|de)s? _ %, (sale|bande de|espece de)s? _",
      unless: "(coups?|perte) de _",
    },
    { forms: "sucer suce", only: "(va|aller|faire) (te |me |le )?_, _ (% )?(moi|ma|des bites|la bite), (me|te) _" },
    { forms: "nike", only: "_ (ta|sa|la|les|vos|tout|leur)" },
    { forms: "calice", only: "(en|de|mon) _ %, % _ (%|de)" },
    { forms: "crisse", unless: "(qui|neige|pneu|sable) _" },
    { forms: "branl(e|ant|ait)", unless: "(en|qui) _ (%|de|le|la|les), _ (% )?bas" },
    { forms: "batard(s|e|es)?", unless: "(pain|chien)s? _" },
    {
      forms: "enfoires",
      unless: "(les|des|aux) _ (\\d+|sur|ce soir), (concert|spectacle|tournee|troupe|chanson) des _",
      isAlsoName: true,
    },
    { forms: "bordels?", unless: "(un|les|des) _ (de luxe|militaires?)" },
    { forms: "negres?", unless: "_ litteraires?, (art|cap|tete de) _", isAlsoName: true },
    { forms: "gogol", only: `(${TO_BE}|un|ce|de|gros|quel|le) _`, isAlsoName: true },
    { forms: "putin negros? nik esti catin garces pd tg", isAlsoName: true },
    { forms: "putin", unless: "(vladimir|trump|president|avec|par|et) _" },
    { forms: "bites?", unless: "_ (size|sized|me|the), (love|snake|sound) _" },
    { forms: "shit", unless: "(du|de|le|au) _" },
  ],
  lookalikes: "",
};
