import type { Lexicon } from "./lexicon.ts";

const AR = "(a|as|am|o|ar|ou|amos|aram|ava|avam|ando|ado|ada|ados|adas|aria|asse|aste|arem)";
const ER = "(e|es|em|o|er|eu|i|emos|eram|ia|iam|endo|eno|eria|esse|este|erem|am)";
const YOU_ARE =
  "seu|sua|seus|suas|e|eh|es|sou|ser|sao|esse|essa|esses|essas|aquela|aquele|dessa|desse|bando de|que|mto|muito|tao";

export const pt: Lexicon = {
  words: {
    porra: "porras poh?rra poha pohas porr[ae]h prr prra porraloucas? porinha porrinha esporr(a|ar|ou|ada|ando)",
    merda: "merdas merd(inha|ao|oso|osa|eiro|ice)s? mrd mrda merd",
    caralho: `[ck]aralh[oa]s? caralh(ada|inho|udo|ao|es)s? [ck]ara(i|io|ios|lio|leo|lhu|y|ioo) [ck]rlh?o? [ck]rlhos cralho [ck]ralh kct
      caraglio`,
    puta: "put[ao]s? put(inh[ao]|ona|aria|eiro|eira|edo|ice|ass[ao]|aç[ao]|issim[ao])s? putão pvt[ao] pta emputec(e|er|ido|ida|eu)",
    foder: `fod${ER} fud${ER} f[ou]das? f[ou]did([ao]s?|amente|inh[ao]) fod(ao|oes|ona|onas|astic[ao]|inha|idao) f[ou]d[ae](m)?(se|si|ce|sse|c|te)
      fodace fdc fds fodas fuder(se)? sifud(er|eu|e) sefod(er|eu|e|a) phoda vsf vsfd vsfdr vtf`,
    cu: "cus cuz(ao|oes|ona|onas|inho|inhos|ud[ao]) cusao ku",
    "puta que pariu": "pqp pqpp puta(que|q)(o)?pariu putaquepariu taquepariu",
    "filho da puta": "fdps? filh[ao]s?d[ae]puta fi(lha|o|a)?daputa fdputa",
    "tomar no cu": "v?tnc v?tmnc vtmc tomanocu tomarnocu pnc paunocu",
    cacete: "cacetes [ck]a(c|ss)et(e|a) cacetad[ao]",
    bosta: "bostas bost(inha|ao|il|ejar|eiro)s?",
    buceta: "b[ou][cs]etas? b[ou]cet(inha|ao|uda)s? bct bcta xrc xo(x|ch)otas? xere[ck]as? xotas? ppk pepekas?",
    cagar: `cag${AR} cagu(e|ei|em|es) cag(ao|ona|oes|aneira|aço)`,
    arrombado: "arrombad[ao]s? arrombadinh[ao]s?",
    piroca: "piro[ck]as? piroc(ao|ada|udo)s?",
    pau: "",
    pinto: "",
    rabo: "",
    rola: "rolas rolud[ao]",
    pica: "picas",
    cona: "conas",
    punheta: "punhetas punheteir[ao]s? siriricas?",
    boquete: "boquetes boqueteir[ao]s?",
    piranha: "piranhas",
    vadia: "vadias vagabundas?",
    corno: "corn[ao]s? cornud[ao]s?",
    cabrão: "cabroes cabrona",
    colhões: "c[ou]lh(ao|oes)",
    mijar: `mij${AR} mijei`,
    bunda: "bundas bund(ao|oes|inha|ona|uda)s?",
    desgraçado: "desgraçad[ao]s?",
    viado:
      "viad[ao]s? viad(inho|ao|agem|inhos) veados? veadinhos? boiolas? baitolas? paneleir[ao]s? bichonas? bi(ch|x)as? bi(ch|x)inha",
    sapatão: "sapat(ao|ona|onas|oes)",
    traveco: "travecos? travecao",
    retardado: "retardad[ao]s? mongoloides?",
  },
  phrases: {
    "puta que pariu": "puta (que|q) pariu, puta (que|q) (o|a|te|os) pariu",
    "filho da puta": "(filh[ao]s?|fi|fio|fia) (da|de|duma) puta, filh[ao]s? de uma puta",
    "tomar no cu": "(tomar|toma|tome|tomou|tomando) no cu, (tomar|toma) no (seu|teu) cu",
  },
  stems: {
    "filho da puta": /filh[ao]s?d[ae]puta/,
    caralho: /caralh[ao]/,
    foder: /fodase|sef[ou]de[ru]/,
    merda: /merda(?!de)/,
    buceta: /buceta/,
    "tomar no cu": /tomar?nocu/,
  },
  homonyms: [
    {
      forms: "pau pinto",
      only: "(meu|teu|seu|o|um|do|no|esse|chup\\w+|mam\\w+) _, _ (duro|no|pequeno|grande|mole|dele|grosso)",
      unless: `(met|desc|tac|quebr|chut|mostr|lev|tom|deu|da|pag|baix|sent)\\w* (o|um) _, _ (de|da|a|para|pra|que|brasil|com\\w+|quebr\\w+|tor\\w+), pica (% )?_`,
      isAlsoName: true,
    },
    { forms: "rabo", only: "(enfi|met|tom)\\w+ (\\w+ )?no (seu |teu )?_, (dar|da|dando|comer) o _" },
    {
      forms: "rolas?",
      only: "(minha|tua|sua|uma|na|de|chup\\w+|mam\\w+|da|a|aguenta) _, _ (dura|grossa|dele|grande|mole)",
    },
    {
      forms: "picas?",
      only: "(minha|tua|sua|uma|na|de|chup\\w+|a|e|eh|da|muito|mt|mais) _, _ (dura|grossa|das galaxias)",
      unless: "_ (% )?(pau|pica)",
    },
    { forms: "piranhas? veados? veadinhos? bi(ch|x)as? bi(ch|x)inha", only: `(${YOU_ARE}|uma|dia) _, % _ %` },
    { forms: "piranhas?", unless: "_ de cabelo" },
    {
      forms: "fds",
      only: "% _ %, (mas|ah|e|entao|ai) _ %, % _ (se|que|o que|vc|eu|tu)",
      unless: "(bom|otimo|nesse|esse|este|no|de) (% )?_",
    },
    { forms: "putos?", unless: "(o|os|um|uns|dos|do|aos|ao|meu|meus|era|desde) _" },
    {
      forms: "arrombad[ao]s?",
      unless: "(porta|casa|loja|cofre|carro|caixa|janela|banco|agencia|foi|foram)s? (\\w+ )?_",
    },
    { forms: "cornos?", unless: "_ de africa", isAlsoName: true },
    { forms: "retardad[ao]s?", unless: "(efeito|acao|bomba)s? _" },
    { forms: "vadias? vagabundas?", unless: "(cadela|gata|vida)s? _" },
    { forms: "cacetes?", unless: "(pao|paes) (de )?_" },
    { forms: "bunda ku cona boquete", isAlsoName: true },
    { forms: "ku", only: "(no|meu|teu|seu|o|do) _" },
  ],
  lookalikes: "cágado cágados caraí",
};
