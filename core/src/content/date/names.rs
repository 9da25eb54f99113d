//! The words in dates: months and zones.

/// Each language's months in order, without accents. `/` separates forms of one month.
/// Where an abbreviation fits two months, the earlier language has it.
const MONTHS: [&str; 19] = [
    "january february march april may june july august september october november december",
    "janvier fevrier mars avril mai juin juillet aout septembre octobre novembre decembre",
    "januar/janner februar/feber marz/maerz/mrz april mai juni juli august september oktober november dezember",
    "januari februari maart/mrt april mei juni juli augustus september oktober november december",
    "enero febrero marzo abril mayo junio julio agosto septiembre/setiembre octubre noviembre diciembre",
    "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
    "janeiro fevereiro marco abril maio junho julho agosto setembro outubro novembro dezembro",
    "gener febrer marc abril maig juny juliol agost setembre octubre novembre desembre",
    "januari februari marts april maj juni juli augusti september oktober november desember",
    "styczen/stycznia luty/lutego marzec/marca kwiecien/kwietnia maja czerwiec/czerwca lipiec/lipca sierpien/sierpnia wrzesien/wrzesnia pazdziernika listopada grudzien/grudnia",
    "leden/ledna unora brezen/brezna duben/dubna kveten/kvetna cerven/cervna/cvn cervenec/cervence/cvc srpen/srpna zari rijen/rijna listopadu prosinec/prosince",
    "ianuarie februarie martie aprilie mai iunie iulie august septembrie octombrie noiembrie decembrie",
    "januar februar marcius aprilis majus junius julius augusztus szeptember oktober november december",
    "tammikuuta helmikuuta maaliskuuta huhtikuuta toukokuuta kesakuuta heinakuuta elokuuta syyskuuta lokakuuta marraskuuta joulukuuta",
    "ocak subat mart nisan mayis haziran temmuz agustos eylul ekim kasim aralik",
    "январь/января февраль/февраля марта апрель/апреля май/мая июнь/июня июль/июля августа сентябрь/сентября октябрь/октября ноябрь/ноября декабрь/декабря",
    "січень/січня лютий/лютого березень/березня квітень/квітня травень/травня червень/червня липень/липня серпень/серпня вересень/вересня жовтень/жовтня листопада грудень/грудня",
    "януари февруари март април май юни юли август септември октомври ноември декември",
    "ιανουαριου φεβρουαριου μαρτιου απριλιου μαιου ιουνιου ιουλιου αυγουστου σεπτεμβριου οκτωβριου νοεμβριου δεκεμβριου",
];

/// The month that a Chinese word, or one of three letters or more, names or abbreviates.
pub fn month(word: &str) -> Option<i8> {
    if let &[a, b, c] = word.as_bytes() {
        match &[a, b, c].map(|letter| letter.to_ascii_lowercase()) {
            b"mon" | b"tue" | b"wed" | b"thu" | b"fri" | b"sat" | b"sun" => return None,
            short => {
                let english = b"janfebmaraprmayjunjulaugsepoctnovdec".as_chunks().0;
                if let Some((number, _)) = (1..).zip(english).find(|(_, name)| *name == short) {
                    return Some(number);
                }
            }
        }
    }
    if let Some(numeral) = word.strip_suffix('月') {
        let mut numerals = (1..).zip("一 二 三 四 五 六 七 八 九 十 十一 十二".split(' '));
        return numerals
            .find(|(_, known)| *known == numeral)
            .map(|(number, _)| number);
    }
    word.chars().nth(2)?;
    let word: String = word
        .chars()
        .flat_map(char::to_lowercase)
        .map(unaccented)
        .collect();
    let mut months = MONTHS
        .iter()
        .filter(|language| language.contains(&word))
        .flat_map(|language| (1..).zip(language.split(' ')));
    let found = months.find(|(_, forms)| forms.split('/').any(|form| form.starts_with(&word)));
    found.map(|(number, _)| number)
}

pub fn is_cjk_weekday(word: &str) -> bool {
    word.starts_with(|c| "日月火水木金土일월화수목금토星周週".contains(c))
}

fn unaccented(letter: char) -> char {
    match letter {
        'á' | 'à' | 'ä' => 'a',
        'ç' | 'č' => 'c',
        'é' | 'è' | 'ě' => 'e',
        'ğ' => 'g',
        'í' | 'ı' => 'i',
        'ń' => 'n',
        'ó' => 'o',
        'ř' => 'r',
        'ş' => 's',
        'û' | 'ú' | 'ü' => 'u',
        'ź' => 'z',
        'ά' => 'α',
        'ί' | 'ϊ' | 'ΐ' => 'ι',
        'ύ' => 'υ',
        other => other,
    }
}

#[derive(Clone, Copy)]
pub enum Zone {
    /// Minutes east of UTC.
    Fixed(i32),
    /// A zone named without saying whether summer time is on, as a POSIX rule.
    Seasonal(&'static str),
}

/// A name with several meanings has RFC 822's, else the one most seen in feeds.
pub fn zone(word: &str) -> Option<Zone> {
    let mut name = [0; 5];
    let name = name.get_mut(..word.len())?;
    name.copy_from_slice(word.as_bytes());
    // Two small letters are more likely a word of some language.
    if word.len() != 2 {
        name.make_ascii_uppercase();
    }
    let (hours, minutes) = match &*name {
        b"Z" | b"UT" | b"UTC" | b"GMT" | b"WET" => (0, 0),
        b"ET" => return Some(Zone::Seasonal("EST5EDT,M3.2.0,M11.1.0")),
        b"CT" => return Some(Zone::Seasonal("CST6CDT,M3.2.0,M11.1.0")),
        b"MT" => return Some(Zone::Seasonal("MST7MDT,M3.2.0,M11.1.0")),
        b"PT" => return Some(Zone::Seasonal("PST8PDT,M3.2.0,M11.1.0")),
        b"HST" => (-10, 0),
        b"AKST" => (-9, 0),
        b"PST" | b"AKDT" => (-8, 0),
        b"MST" | b"PDT" => (-7, 0),
        b"CST" | b"MDT" => (-6, 0),
        b"EST" | b"CDT" | b"COT" => (-5, 0),
        b"AST" | b"EDT" | b"CLT" => (-4, 0),
        b"NST" => (-3, -30),
        b"ADT" | b"ART" | b"BRT" | b"CLST" => (-3, 0),
        b"NDT" => (-2, -30),
        b"BRST" => (-2, 0),
        b"BST" | b"CET" | b"MET" | b"MEZ" | b"WAT" | b"WEST" => (1, 0),
        b"CEST" | b"CEDT" | b"MEST" | b"MESZ" | b"EET" | b"CAT" | b"SAST" => (2, 0),
        b"EEST" | b"MSK" | b"EAT" | b"IDT" | b"TRT" => (3, 0),
        b"MSD" | b"GST" => (4, 0),
        b"PKT" => (5, 0),
        b"IST" => (5, 30),
        b"NPT" => (5, 45),
        b"ICT" | b"WIB" => (7, 0),
        b"AWST" | b"HKT" | b"MYT" | b"PHT" | b"SGT" => (8, 0),
        b"JST" | b"KST" => (9, 0),
        b"ACST" => (9, 30),
        b"AEST" => (10, 0),
        b"ACDT" => (10, 30),
        b"AEDT" => (11, 0),
        b"NZST" => (12, 0),
        b"NZDT" => (13, 0),
        _ => return None,
    };
    Some(Zone::Fixed(hours * 60 + minutes))
}
